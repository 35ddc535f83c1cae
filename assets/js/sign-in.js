// Ties a team's open page to the sign-in that loaded it. Once that has ended, a reload leads to the login form.
import { signInId } from "./words.js";

const plainFetch = window.fetch;

// Gradio's client makes the calls, and tells its caller no status.
window.fetch = async (resource, options) => {
  const request = new Request(resource, options);
  request.headers.set("X-Inspector-Sign-In", signInId);
  const answer = await plainFetch(request);
  if (answer.status !== 401) return answer;
  location.reload();
  return new Promise(() => {}); // The page is leaving, so its caller has no error to show.
};

// The Back button can bring a page back from memory, with all that it showed.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  document.body.replaceChildren();
  location.reload();
});
