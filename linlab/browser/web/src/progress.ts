// On every page: beside each link to a set in the sidebar or the list of sets, the points so far.

import { element, show } from "./dom";
import type { Progress } from "./marks";
import { ROOT, whenReady } from "./site";
import { parsed, prefixOf } from "./storage";

function stored(set: string): Progress | undefined {
  try {
    return parsed(localStorage.getItem(`${prefixOf(ROOT.pathname, set)}progress`));
  } catch {
    return undefined; // A set's own page says that storage is refused.
  }
}

function draw() {
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".bd-links a, .set-list a")) {
    const set = link.pathname.match(/\/exercises\/([\w-]+?)(\.html)?$/)?.[1];
    const progress = set && stored(set);
    if (!progress) continue;
    const { score, most } = progress;
    const badge = link.querySelector<HTMLElement>(".set-progress") ?? element("span");
    badge.className = score === most ? "set-progress done" : "set-progress";
    badge.style.setProperty("--share", `${(100 * score) / most}%`);
    show(badge, progress, () => [` ${score}/${most}`]);
    link.append(badge);
  }
}

whenReady(draw);
for (const event of ["storage", "pageshow", "linlab-progress"]) addEventListener(event, draw);
