// The emailed token is in the fragment, which browsers never send to a server.
const link = new URLSearchParams(location.hash.slice(1));
const purpose = link.has("confirm") ? "confirm" : "reset";
const form = document.querySelector("form");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const reply = await fetch(`/api/v1/auth/${purpose}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ token: link.get(purpose) ?? "", password: form.password.value }),
  });
  form.hidden = reply.ok;
  document.querySelector("[role=status]").textContent = reply.ok
    ? "Your password is set."
    : (await reply.json()).detail;
});
