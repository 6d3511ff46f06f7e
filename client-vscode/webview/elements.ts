/** Strings become text nodes, so nothing that is shown can be markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) {
    made.append(child);
  }
  return made;
}

export function button(className: string, label: string, onClick: () => void): HTMLButtonElement {
  const made = element("button", className, label);
  made.addEventListener("click", onClick);
  return made;
}

export function checkbox(): HTMLInputElement {
  return Object.assign(element("input", ""), { type: "checkbox", checked: true });
}
