// Added to the preview alone: it reloads the panel when the project changes.
// A reviewer opens the page by itself, and must not lose it to another coder's write.
if (window.top !== window) {
  setInterval(async () => {
    const now = await fetch("version").then(
      (r) => r.text(),
      () => "VERSION",
    );
    if (now !== "VERSION") location.reload();
  }, 1000);
}
