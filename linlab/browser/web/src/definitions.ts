// Which names a cell seems to define. This only arranges the page: Python decides every mark.

const NAME = /[\p{L}_][\p{L}\p{N}_]*/gu;

export function namesIn(source: string): string[] {
  return source.match(NAME) ?? [];
}

/** Functions and classes. */
export function declaredBy(source: string): string[] {
  return [...source.matchAll(/^(?:def|class) +([^\s(:]+)/gm)].map((line) => line[1] ?? "");
}

/** Those, and whatever is imported or assigned. */
export function definedBy(source: string): string[] {
  const imports = [...source.matchAll(/^(?:from \S+ )?import ([^#\n]*)/gm)]
    .flatMap((line) => (line[1] ?? "").split(","))
    .flatMap((part) => namesIn(part).at(/\sas\s/.test(part) ? -1 : 0) ?? []);
  const targets = source.matchAll(/^([\p{L}_][\p{L}\p{N}_, ]{0,200})(?:\[.{0,200}\] *)?=(?!=)/gmu);
  const assigned = [...targets].flatMap((line) => namesIn(line[1] ?? ""));
  return [...declaredBy(source), ...imports, ...assigned];
}
