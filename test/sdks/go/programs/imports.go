// Package programs names the SDK packages that converted programs import, so that go mod tidy keeps what they need.
package programs

import (
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v3/go/kubernetes/apiextensions"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v3/go/kubernetes/storage/v1"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v3/go/kubernetes/storage/v1alpha1"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v3/go/kubernetes/storage/v1beta1"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/storage/v1"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/storage/v1alpha1"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/storage/v1beta1"
)
