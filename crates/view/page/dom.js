// Making elements. Strings become text and never markup, so nothing in a map can become part of the page.

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<Omit<HTMLElementTagNameMap[Name], "innerHTML" | "outerHTML">>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
export function make(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page lacks its ${id}`);
}

/** @type {(id: string) => HTMLElement} */
export const part = (id) => find(id, HTMLElement);

/** @type {(text: string, onclick: () => void, className?: string) => HTMLButtonElement} */
export const button = (text, onclick, className = "") => make("button", { type: "button", onclick, className }, text);

/**
 * A field and its button, which Enter presses too.
 * @type {(field: HTMLElement, text: string, onSubmit: () => void) => HTMLElement}
 */
export function form(field, text, onSubmit) {
  /** @type {(event: Event) => void} */
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return make("form", { onsubmit }, field, make("button", { type: "submit" }, text));
}

/** @type {(colour: string) => HTMLElement} */
export function swatch(colour) {
  const element = make("i", { className: "swatch" });
  element.style.background = colour;
  return element;
}

/**
 * Buttons of which one is pressed.
 * @template {string} Choice
 * @param {HTMLElement} row
 * @param {Choice[]} choices
 * @param {(choice: Choice) => void} onChoice
 * @returns {(choice: Choice) => void} Presses one.
 */
export function offer(row, choices, onChoice) {
  /** @type {(choice: Choice) => void} */
  const choose = (choice) => {
    buttons.forEach((it, index) => (it.ariaPressed = String(choices[index] === choice)));
    onChoice(choice);
  };
  const buttons = choices.map((choice) => button(choice[0].toUpperCase() + choice.slice(1), () => choose(choice)));
  row.replaceChildren(...buttons);
  return choose;
}

/**
 * A line to paste elsewhere.
 * @type {(line: string) => HTMLElement}
 */
export function command(line) {
  const code = make("code", {}, line);
  const copy = button("Copy", () => {
    getSelection()?.selectAllChildren(code);
    // Where the clipboard is refused, the line is at least selected.
    navigator.clipboard?.writeText(line).then(
      () => (copy.textContent = "Copied"),
      () => undefined,
    );
  });
  return make("div", { className: "command" }, code, copy);
}

/** @type {(event: Event) => boolean} */
export const isTyping = ({ target }) =>
  target instanceof HTMLSelectElement ||
  (target instanceof HTMLInputElement && ["text", "search"].includes(target.type));
