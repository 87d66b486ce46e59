// One set's records in localStorage. docs/browser.md describes the format.

const FORMAT = 1;

export type Trouble = "refused" | "full" | "newer";

export function prefixOf(site: string, set: string): string {
  return `linlab|${site}|${set}|`;
}

/** Undefined for a record that is absent, damaged or of a later format. */
export function parsed<T>(text: string | null | undefined): T | undefined {
  const record = unwrapped(text);
  return record?.format === FORMAT ? (record.value as T) : undefined;
}

function unwrapped(text: string | null | undefined): { format?: number; value?: unknown } | null {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}

export class Records {
  /** Writes that the browser has not taken yet, oldest first. */
  private readonly unsaved = new Map<string, string>();
  private trouble?: Trouble;

  constructor(
    readonly prefix: string,
    private readonly onTrouble: (trouble?: Trouble) => void,
  ) {
    const isNewer = (key: string) => (unwrapped(this.stored(key))?.format ?? 0) > FORMAT;
    if (this.keys("").some(isNewer)) this.report("newer");
  }

  get isSaved(): boolean {
    return this.unsaved.size === 0;
  }

  get<T>(key: string): T | undefined {
    return parsed(this.unsaved.get(key) ?? this.stored(key));
  }

  set(key: string, value: unknown) {
    this.unsaved.delete(key);
    this.unsaved.set(key, JSON.stringify({ format: FORMAT, value }));
    this.flush();
  }

  remove(key: string) {
    this.unsaved.delete(key);
    this.attempt(() => localStorage.removeItem(this.prefix + key));
    this.flush();
  }

  keys(start: string): string[] {
    const all = this.attempt(() => Object.keys(localStorage)) ?? [];
    const own = all.filter((key) => key.startsWith(this.prefix));
    const keys = [...own.map((key) => key.slice(this.prefix.length)), ...this.unsaved.keys()];
    return [...new Set(keys)].filter((key) => key.startsWith(start));
  }

  /** In order, and no further than a failure: a cell is never overwritten before its copy is kept. */
  private flush() {
    if (this.trouble === "newer") return;
    for (const [key, text] of this.unsaved) {
      if (!this.attempt(() => localStorage.setItem(this.prefix + key, text) ?? true)) return;
      this.unsaved.delete(key);
    }
    this.report(undefined);
  }

  private stored(key: string) {
    return this.attempt(() => localStorage.getItem(this.prefix + key));
  }

  private attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.report((error as Error).name === "QuotaExceededError" ? "full" : "refused");
      return undefined;
    }
  }

  private report(trouble?: Trouble) {
    if (trouble === this.trouble || this.trouble === "newer") return;
    this.trouble = trouble;
    this.onTrouble(trouble);
  }
}
