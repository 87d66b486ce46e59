// The worker's large files: fetched once, and then kept in the browser's cache for this site.

import type { Bundle, Files } from "./protocol";

const fromNetwork = fetch.bind(globalThis);

export class Downloads {
  private readonly cache: Promise<Cache | undefined>;

  constructor(
    site: string,
    private readonly files: Files,
    private readonly report: (share: number) => void,
  ) {
    // There is none over plain HTTP, nor in some private windows. The HTTP cache then serves.
    this.cache = (async () => caches.open(`linlab ${site}`))().catch(() => undefined);
    this.forgetOtherEditions().catch(() => {});
  }

  /** Start on all of these at once. */
  get<Name extends Bundle>(...names: Name[]): Record<Name, Promise<ArrayBuffer>> {
    const total = names.reduce((sum, name) => sum + this.files[name].bytes, 0);
    let received = 0;
    const count = (bytes: number) => {
      received += bytes;
      this.report(received / total);
    };
    const entries = names.map((name) => [name, this.one(this.files[name], count)]);
    return Object.fromEntries(entries);
  }

  private async one({ url, bytes }: Files[Bundle], count: (bytes: number) => void) {
    const cache = await this.cache;
    const kept = await cache?.match(url).catch(() => undefined);
    const response = kept ?? (await fromNetwork(url, { cache: "force-cache" }));
    if (response.status === 404) throw new Error("the book has a new edition, so reload the page");
    if (!response.ok || !response.body) throw new Error(`the site answered ${response.status}`);
    const chunks = [];
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      chunks.push(next.value);
      count(next.value.length);
    }
    const content = new Blob(chunks);
    if (content.size !== bytes) throw new Error("a download was cut short");
    if (!kept) cache?.put(url, new Response(content)).catch(() => {});
    return content.arrayBuffer();
  }

  private async forgetOtherEditions() {
    const cache = await this.cache;
    const current = Object.values(this.files).map((file) => file.url);
    for (const request of (await cache?.keys()) ?? []) {
      if (!current.includes(request.url)) await cache?.delete(request);
    }
  }
}
