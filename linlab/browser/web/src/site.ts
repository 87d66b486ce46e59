// Where the site is. Every script of ours is served from a folder directly below its root.

export const ROOT = new URL("..", (document.currentScript as HTMLScriptElement).src);

export function whenReady(action: () => void) {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", action);
  else action();
}
