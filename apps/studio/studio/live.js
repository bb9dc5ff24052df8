// Added to the preview alone, after `studio` is set to its version and notice. It reloads the panel when the
// project changes. A reviewer opens the page by itself, and must not lose it to another coder's write.
if (window.top !== window) {
  setInterval(async () => {
    const now = await fetch("version").then(
      (r) => r.text(),
      () => studio.version,
    );
    if (now !== studio.version) location.reload();
  }, 1000);
  if (studio.notice) {
    const notice = document.createElement("div");
    notice.role = "status";
    notice.textContent = studio.notice;
    notice.style = "padding:6px;text-align:center;font:13px system-ui;background:#fff3cd;color:#4d3b00";
    document.body.prepend(notice);
  }
}
