/** HTML that is safe as it stands. */
export class Markup {
  constructor(readonly text: string) {}
}

type Value = Markup | string | number | false | readonly Value[];

function spell(value: Value): string {
  if (value instanceof Markup) return value.text;
  if (typeof value === 'object') return value.map(spell).join('');
  return value === false ? '' : String(value).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** A template in which every value stays text, unless it is `Markup` itself. */
export const markup = (pieces: TemplateStringsArray, ...values: Value[]): Markup =>
  new Markup(pieces.map((piece, i) => piece + spell(values[i] ?? false)).join(''));
