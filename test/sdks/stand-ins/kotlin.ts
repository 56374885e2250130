// The Kotlin SDK's DSL, made from the listing. As the real one does, it hands everything to the Java SDK.
import { sdkClasses } from '../support/listing';
import { javaElement } from './java';

const CORE = `package com.pulumi.kotlin

@DslMarker annotation class PulumiTagMarker

object Pulumi {
  fun run(block: suspend (com.pulumi.Context) -> Unit) = com.pulumi.Pulumi.run { kotlinx.coroutines.runBlocking { block(it) } }
}

abstract class KotlinResource(internal val wrapped: com.pulumi.resources.Resource) {
  val urn: com.pulumi.core.Output<String> get() = wrapped.urn()
}

@PulumiTagMarker class AliasBuilder internal constructor() {
  internal val java = com.pulumi.core.Alias.builder()
  fun name(value: String?) { java.name(value) }
}

@PulumiTagMarker class OptionsBuilder internal constructor() {
  internal val java = com.pulumi.resources.CustomResourceOptions.builder()
  fun protect(value: Boolean) { java.protect(value) }
  fun retainOnDelete(value: Boolean) { java.retainOnDelete(value) }
  fun ignoreChanges(vararg values: String) { java.ignoreChanges(values.toList()) }
  suspend fun aliases(vararg blocks: suspend AliasBuilder.() -> Unit) {
    java.aliases(*blocks.map { block -> AliasBuilder().also { it.block() }.java.build() }.toTypedArray())
  }
  fun importId(value: String?) { java.importId(value) }
  fun dependsOn(vararg values: KotlinResource) { java.dependsOn(values.map { it.wrapped }) }
}`;

const SCALARS = { string: 'String', integer: 'Int', boolean: 'Boolean' };
const qualified = ({ kotlin }) => `${kotlin.package}.${kotlin.args}`;

/** Each overload that a plain value could match is there, so that an ambiguous call fails here too. */
function setters(property) {
  const name = `\`${property.kotlin}\``;
  const set = `java.\`${property.java[0]}\``;
  const { type, isList, isMap } = property;
  const element = type ? qualified(type) : SCALARS[property.element];
  const block = `suspend ${element}Builder.() -> Unit`;
  const built = (body) => `${element}Builder().also { builder -> builder.${body}() }.java.build()`;
  let overloads = [
    [`value: ${element}?`, `${set}(value!!)`],
    [`value: Output<${element}>`, `${set}(value)`],
  ];
  if (property.shape === 'int-or-string')
    overloads = ['Int', 'String'].map((either) => [`value: ${either}`, `${set}(value)`]);
  // The Java SDK types this one as a string or an enum.
  else if (property.name === 'type' && !type) overloads.pop();
  else if (isMap)
    overloads = [
      ['value: Output<Map<String, String>>', `${set}(value)`],
      ['value: Map<String, String>?', `${set}(value!!)`],
      ['vararg values: Pair<String, String>', `${set}(values.toMap())`],
    ];
  else if (type && !isList) overloads = [[`block: ${block}`, `${set}(${built('block')})`]];
  else if (isList) {
    overloads = [
      [`values: List<${element}>?`, type ? `${set}(values!!.map { it.java })` : `${set}(values!!)`],
      [`values: List<Output<${element}>>`, 'error(values)'],
      ...(type ? [] : [[`values: Output<List<${element}>>`, `${set}(values)`]]),
      type
        ? [
            `vararg blocks: ${block}`,
            `${set}(blocks.map<${block}, ${javaElement(property)}> { block -> ${built('block')} })`,
          ]
        : [`vararg values: ${element}`, `${set}(values.toList())`],
      ...(type ? [[`block: ${block}`, `${set}(listOf(${built('block')}))`]] : []),
    ];
  }
  return overloads.map(
    ([parameter, body], index) => `@JvmName("${property.name}${index}") suspend fun ${name}(${parameter}) { ${body} }`,
  );
}

function argsClasses({ kotlin: { args }, java, properties }) {
  return `
    class ${args} internal constructor(internal val java: ${java.package}.${java.args})
    @PulumiTagMarker class ${args}Builder internal constructor() {
      internal val java = ${java.package}.${java.args}.builder()
      ${properties
        .filter(({ kotlin }) => kotlin)
        .flatMap(setters)
        .join('\n')}
    }`;
}

function resourceClasses({ name, kotlin, java, status }) {
  const output = `${kotlin.package}.outputs.${status}`;
  const field = status?.startsWith('VolumeAttachment') ? 'null, it.get().attached()' : 'it.get().phase().get(), null';
  const attached = status?.endsWith('AttachmentStatusPatch') ? field.replace('attached()', 'attached().get()') : field;
  return `
    class ${name} internal constructor(private val java: ${java.resource}) : KotlinResource(java) {
      ${status ? `val status: Output<${output}>? get() = java.status().applyValue { ${output}(${attached}) }` : ''}
    }
    @PulumiTagMarker class ${name}ResourceBuilder internal constructor() {
      internal val argsBuilder = ${kotlin.args}Builder()
      internal val options = OptionsBuilder()
      suspend fun args(block: suspend ${kotlin.args}Builder.() -> Unit) = argsBuilder.block()
      suspend fun opts(block: suspend OptionsBuilder.() -> Unit) = options.block()
    }
    suspend fun ${kotlin.function}(name: String, block: suspend ${name}ResourceBuilder.() -> Unit): ${name} {
      val builder = ${name}ResourceBuilder().also { it.block() }
      return ${name}(${java.resource}(name, builder.argsBuilder.java.build(), builder.options.java.build()))
    }`;
}

export function kotlinDsl(release) {
  const { resources, types } = sdkClasses(release, { otherKinds: release !== '3.30.2' });
  const parts = [
    ...types.map((type) => [type.kotlin.package, argsClasses(type)]),
    ...resources.map((resource) => [resource.kotlin.package, argsClasses(resource) + resourceClasses(resource)]),
    ...resources
      .filter(({ status }) => status)
      .map(({ kotlin, status }) => [
        `${kotlin.package}.outputs`,
        `data class ${status}(val phase: String?, val attached: Boolean?)`,
      ]),
  ];
  const files = [...new Set(parts.map(([home]) => home))].map((home) => ({
    path: `${home}.kt`,
    text: [
      `package ${home}`,
      'import com.pulumi.core.Output',
      'import com.pulumi.kotlin.*',
      ...parts.filter(([own]) => own === home).map(([, text]) => text),
    ].join('\n'),
  }));
  return [{ path: 'Core.kt', text: CORE }, ...files];
}
