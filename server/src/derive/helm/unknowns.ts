// Keeps unknown values unknown on their way through Helm. Each goes in as a token, which no chart takes for a template.
import type { Node, ScalarNode } from '../../syntax/nodes';
import { placeholderIn } from '../../syntax/templates';
import { mapScalars } from '../kustomize/trees';

/** A token, such as `unknown3x`. It is valid in a name, and a template may change its case. */
const TOKEN = /unknown(\d+)x/gi;

/** An action that the chart itself fills in, such as `{{ .Release.Name }}`, or passes on, such as `{{ $labels.pod }}`. */
const HELM_ACTION = /\.(?:Values|Release|Chart|Capabilities|Files)\b|\{\{-? *(?:include|template|tpl|\$)/;

/** Kubestow's own stand-ins: `{{ Secret vars: size }}` and `{{ valuesFrom }}`. */
const STAND_IN = /\{\{ (?:Secret |valuesFrom )/;

export class Unknowns {
  private readonly texts: string[] = [];

  /** `fillsActions` says that something fills in the actions before Helm sees them, as an ApplicationSet does. */
  constructor(private readonly fillsActions: boolean) {}

  occurIn(text: string): boolean {
    return this.restoreText(text) !== text;
  }

  /** The token for a text that holds a placeholder, and any other text as it is. */
  hide(text: string): string {
    if (placeholderIn(text) === undefined) return text;
    if (!this.texts.includes(text)) this.texts.push(text);
    return `unknown${this.texts.indexOf(text)}x`;
  }

  hideIn(values: Node): Node {
    return mapScalars(values, (scalar) => {
      const { placeholder, source } = scalar;
      const isForChart =
        placeholder === 'action' && (this.fillsActions ? HELM_ACTION.test(source) : !STAND_IN.test(source));
      if (!placeholder || isForChart) return scalar;
      return { ...scalar, value: this.hide(placeholderIn(source) ? source : `{{ ${source} }}`) };
    });
  }

  restoreText(text: string): string {
    return this.texts.length === 0
      ? text
      : text.replace(TOKEN, (token, index: string) => this.texts[Number(index)] ?? token);
  }

  restore(scalar: ScalarNode): ScalarNode {
    const source = this.restoreText(scalar.source);
    return source === scalar.source ? scalar : { ...scalar, value: source, source, placeholder: placeholderIn(source) };
  }
}
