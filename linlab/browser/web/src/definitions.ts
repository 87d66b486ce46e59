// Which names a cell seems to define. This only arranges the page: Python decides every mark.

const NAME = /[\p{L}_][\p{L}\p{N}_]*/gu;

export function namesIn(source: string): string[] {
  return source.match(NAME) ?? [];
}

/** Functions, classes and imports. */
export function declaredBy(source: string): string[] {
  const lines = source.matchAll(/^(?:def|class) +([^\s(:]+)|^(?:from \S+ )?import (.*)/gm);
  return [...lines].flatMap((line) => namesIn(line[1] ?? line[2] ?? ""));
}

export function definedBy(source: string): string[] {
  const targets = source.matchAll(/^([\p{L}_][\p{L}\p{N}_, ]{0,200})(?:\[.{0,200}\] *)?=(?!=)/gmu);
  return [...declaredBy(source), ...[...targets].flatMap((line) => namesIn(line[1] ?? ""))];
}
