// Runs the Pulumi.yaml in the working directory through Pulumi's own interpreter, with schema.json in place of the provider.
package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/pulumi/pulumi-yaml/pkg/pulumiyaml"
	"github.com/pulumi/pulumi-yaml/pkg/pulumiyaml/ast"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type loader struct{ provider pulumiyaml.Package }

func (l loader) LoadPackage(context.Context, *schema.PackageDescriptor) (pulumiyaml.Package, error) {
	return l.provider, nil
}

func (loader) Close() {}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		text, err := os.ReadFile("schema.json")
		if err != nil {
			return err
		}
		var spec schema.PackageSpec
		if err := json.Unmarshal(text, &spec); err != nil {
			return err
		}
		provider, err := schema.ImportSpec(spec, nil, schema.ValidationOptions{})
		if err != nil {
			return err
		}
		template, diagnostics, err := pulumiyaml.LoadDir(".")
		if err != nil {
			return err
		}
		if diagnostics.HasErrors() {
			return diagnostics
		}
		// The engine hands a program the values in its project's config.
		config := resource.PropertyMap{}
		for _, entry := range template.Config.Entries {
			if value, isSet := entry.Value.Value.(*ast.BooleanExpr); isSet {
				config[resource.PropertyKey(entry.Key.Value)] = resource.NewBoolProperty(value.Value)
			}
		}
		return pulumiyaml.RunTemplate(ctx, template, config, loader{pulumiyaml.NewResourcePackage(provider.Reference())})
	})
}
