// The part of Pulumi's .NET SDK that converted programs use. It prints what they register as JSON.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Threading.Tasks;

namespace Pulumi
{
    public abstract class Holder { internal object? Value; internal bool IsSecret; }

    public sealed class Input<T> : Holder
    {
        public static implicit operator Input<T>(T value) => new() { Value = value };
        public static implicit operator Input<T>(Output<T> value) => new() { Value = value };
    }

    public sealed class Output<T> : Holder
    {
        public Output(T value) => Value = value;
    }

    public static class Output
    {
        public static Output<T> CreateSecret<T>(T value) => new(value) { IsSecret = true };
    }

    public sealed class InputUnion<A, B> : Holder
    {
        public static implicit operator InputUnion<A, B>(A value) => new() { Value = value };
        public static implicit operator InputUnion<A, B>(B value) => new() { Value = value };
    }

    public sealed class InputList<T> : Holder, IEnumerable
    {
        public InputList() => Value = new List<object?>();
        public void Add(params Input<T>[] items) => ((List<object?>)Value!).AddRange(items.Select(item => item.Value));
        public static implicit operator InputList<T>(T value) => new() { Value = new List<object?> { value } };
        public static implicit operator InputList<T>(T[] values) => new() { Value = values.Cast<object?>().ToList() };
        IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException();
    }

    public sealed class InputMap<T> : Holder, IEnumerable
    {
        public InputMap() => Value = new Dictionary<string, object?>();
        public void Add(string key, Input<T> value) => ((Dictionary<string, object?>)Value!).Add(key, value.Value);
        public static implicit operator InputMap<T>(Dictionary<string, T> values) => new() { Value = values };
        IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException();
    }

    public sealed class Config
    {
        private readonly Dictionary<string, string> values =
            JsonSerializer.Deserialize<Dictionary<string, string>>(Environment.GetEnvironmentVariable("PULUMI_CONFIG")!)!;

        public string Require(string key) => values[$"suite:{key}"];
        public int RequireInt32(string key) => int.Parse(Require(key));
        public bool RequireBoolean(string key) => bool.Parse(Require(key));
        public Output<string> RequireSecret(string key) => Output.CreateSecret(Require(key));
    }

    public sealed class Alias { public Input<string>? Name { get; set; } }

    public sealed class InputAttribute(string name) : Attribute { public string Name => name; }

    public abstract class ResourceArgs { }

    public sealed class CustomResourceOptions
    {
        public bool? Protect { get; set; }
        public bool? RetainOnDelete { get; set; }
        public List<string> IgnoreChanges { get; set; } = [];
        public List<Input<Alias>> Aliases { get; set; } = [];
        public string? ImportId { get; set; }
        public InputList<CustomResource> DependsOn { get; set; } = new();
    }

    public class CustomResource
    {
        private readonly string urn;

        public CustomResource(string type, string name, ResourceArgs? args, CustomResourceOptions? options = null)
        {
            urn = $"{type}::{name}";
            var dependsOn = ((List<object?>?)options?.DependsOn.Value ?? []).Select(other => ((CustomResource)other!).urn);
            var (protect, importId) = (options?.Protect ?? false, options?.ImportId ?? "");
            var (retainOnDelete, ignoreChanges) = (options?.RetainOnDelete ?? false, options?.IgnoreChanges ?? []);
            var aliases = (options?.Aliases ?? []).Select(alias => ((Alias)alias.Value!).Name!.Value);
            var inputs = Deployment.Plain(args);
            Deployment.Resources.Add(new { urn, type, name, inputs, protect, retainOnDelete, importId, ignoreChanges, aliases, dependsOn });
        }
    }

    public static class Deployment
    {
        private const string SecretMark = "4dabf18193072939515e22adb298388d";
        internal static readonly List<object> Resources = [];

        public static Task<int> RunAsync(Action body) => RunAsync(() => { body(); return new Dictionary<string, object?>(); });

        public static Task<int> RunAsync(Func<IDictionary<string, object?>> body)
        {
            var outputs = Plain(body());
            Console.Write(JsonSerializer.Serialize(new { resources = Resources, outputs }));
            return Task.FromResult(0);
        }

        // The real serializer takes no other types than these.
        internal static object? Plain(object? value) => value switch
        {
            null or bool or int or double or string => value,
            Holder { IsSecret: true } secret => new Dictionary<string, object?> { [SecretMark] = "secret", ["value"] = Plain(secret.Value) },
            Holder holder => Plain(holder.Value),
            IDictionary map => map.Keys.Cast<string>().ToDictionary(key => key, key => Plain(map[key])),
            IList list => list.Cast<object?>().Select(Plain).ToList(),
            ResourceArgs args => args.GetType().GetMembers(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .Where(member => member.IsDefined(typeof(InputAttribute)))
                .Select(member => (key: member.GetCustomAttribute<InputAttribute>()!.Name, value: Read(member, args)))
                .Where(input => input.value != null)
                .ToDictionary(input => input.key, input => Plain(input.value)),
            _ => throw new InvalidOperationException($"Cannot serialize a {value.GetType()}."),
        };

        private static object? Read(MemberInfo member, object owner) =>
            member is FieldInfo field ? field.GetValue(owner) : ((PropertyInfo)member).GetValue(owner);
    }
}
