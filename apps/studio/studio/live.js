// Added to the preview alone: it reloads the page when the project changes.
setInterval(async () => {
  const now = await fetch("version").then(
    (r) => r.text(),
    () => "VERSION",
  );
  if (now !== "VERSION") location.reload();
}, 1000);
