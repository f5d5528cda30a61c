// Without this script, or without leave to write to the clipboard, the text can still be selected and copied.
for (const button of document.querySelectorAll("button[data-copies]")) {
  const field = document.getElementById(button.dataset.copies);
  button.hidden = false;
  button.addEventListener("click", async () => {
    field.select();
    button.textContent = await navigator.clipboard.writeText(field.value).then(() => "Copied", () => "Selected");
  });
}
