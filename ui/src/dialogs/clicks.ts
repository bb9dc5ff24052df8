const buttons = "dialog button, .card :is(button, .ac-selectable)";

/**
 * Makes a double click on a dialog's or a card's button count once. The second click would repeat a Save,
 * or land on whatever took the button's place: the next question, another row, or the card beneath.
 */
export function countDoubleClicksOnce() {
  let onButton = false;
  addEventListener(
    "click",
    (event) => {
      const before = onButton;
      const now = event.target instanceof Element && event.target.closest(buttons) !== null;
      if (event.detail < 2) onButton = now;
      else if (before || now) {
        event.preventDefault();
        event.stopImmediatePropagation();
      }
    },
    { capture: true },
  );
}
