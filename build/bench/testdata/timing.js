// Times are taken in the page, in the frame that draws the change.
(window.timing = {
  frame: () => new Promise(requestAnimationFrame),

  async until(holds) {
    while (!holds()) await timing.frame();
  },

  // The milliseconds from each press, of the buttons in turn, to the frame with the next card.
  async press(buttons, times) {
    const find = (title) => [...document.querySelectorAll(".card[data-slot=global] button")].find((b) => b.textContent.includes(title));
    const took = [];
    for (let i = 0; i < times; i++) {
      await new Promise((rested) => setTimeout(rested, 100 + (i % 17)));
      const button = find(buttons[i % buttons.length]);
      const began = performance.now();
      button.click();
      await timing.until(() => find(buttons[(i + 1) % buttons.length]));
      took.push(performance.now() - began);
    }
    return took;
  },

  // The milliseconds from the time that each word of a reply spells, as in "t1700000000000.", to its frame.
  async stream(words) {
    const took = new Map();
    await timing.until(() => {
      for (const [word, sent] of document.body.textContent.matchAll(/t(\d{13})\./g)) {
        if (!took.has(word)) took.set(word, Date.now() - sent);
      }
      return took.size === words;
    });
    return [...took.values()];
  },

  async turn(text) {
    const idle = () => !document.querySelector("button[aria-label=Stop]");
    while (!(idle() && (await user.say(text)))) await timing.frame();
    await timing.until(() => idle() && /reply \d+/.test(document.body.textContent.split(text)[1] ?? ""));
  },

  // The middle of a button, once it is there.
  async place(name) {
    const find = () => [...document.querySelectorAll("button")].findLast((b) => (b.ariaLabel || b.textContent).trim() === name);
    await timing.until(find);
    const { x, y, width, height } = find().getBoundingClientRect();
    return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  },
})
