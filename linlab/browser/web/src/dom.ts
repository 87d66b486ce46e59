// Making elements. Everything goes in as text, and never as markup.

type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

export function button(label: string, action: () => void, style = ""): HTMLButtonElement {
  const made = element("button", { type: "button", class: `lab-button ${style}`.trim() }, label);
  made.addEventListener("click", action);
  return made;
}

/** Text in which what stands between backticks is code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? element("code", {}, part) : part));
}

/** Fill an element, unless it already shows this `state`: a screen reader would repeat it. */
export function show(target: HTMLElement, state: unknown, content: () => Child[]) {
  const text = JSON.stringify(state ?? null);
  if (shown.get(target) === text) return;
  shown.set(target, text);
  target.replaceChildren(...element("div", {}, ...content()).childNodes);
}

const shown = new WeakMap<HTMLElement, string>();

/** MathJax would otherwise typeset any dollar signs in a student's text. */
export const NOT_MATHEMATICS = "tex2jax_ignore mathjax_ignore";
