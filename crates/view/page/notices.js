// Messages over the picture. A remark lasts until the next, and a warning until it can have been read.

import { button, make, part } from "#page/dom";

const READING_MILLISECONDS = 8000;

/** @type {HTMLElement | undefined} */
let remark;
/**
 * Each with the time at which it came.
 * @type {Map<HTMLElement, number>}
 */
const warnings = new Map();

/** @type {(text: string, tone: string, actions: HTMLElement[]) => HTMLElement} */
function show(text, tone, actions) {
  const notice = make(
    "div",
    { className: tone },
    make("span", {}, text),
    make("div", { className: "actions" }, ...actions),
  );
  part("notice").append(notice);
  notice.scrollIntoView({ block: "nearest" });
  return notice;
}

/**
 * With no text, it only takes the last remark away.
 * @type {(text: string, tone?: "plain" | "fault", actions?: HTMLElement[]) => void}
 */
export function announce(text, tone = "plain", actions = []) {
  remark?.remove();
  remark = text === "" ? undefined : show(text, tone, actions);
}

/**
 * Each of its buttons also closes it.
 * @type {(text: string, actions?: HTMLElement[]) => void}
 */
export function warn(text, actions = []) {
  const notice = show(text, "fault", actions);
  const close = button("×", () => dismiss(notice), "close");
  close.ariaLabel = "Dismiss";
  notice.firstChild?.after(close);
  for (const action of actions) action.addEventListener("click", () => dismiss(notice));
  warnings.set(notice, performance.now());
}

/** @type {(warning: HTMLElement) => void} */
function dismiss(warning) {
  warning.remove();
  warnings.delete(warning);
}

/** @type {() => void} */
export function clearOldNotices() {
  announce("");
  for (const [warning, since] of warnings) if (performance.now() - since > READING_MILLISECONDS) dismiss(warning);
}

/** @type {() => void} */
export function clearNotices() {
  announce("");
  for (const warning of warnings.keys()) dismiss(warning);
}
