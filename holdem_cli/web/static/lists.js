// What the list of hands and the table of players share.

import { figure, make, request } from "./page.js";

export const remark = (text) => make("p", "remark", text);

// Gives a function that asks the server for what `holder` is to show, and tells there of a wait or
// an error. It answers undefined after an error, and when a later call has overtaken it.
export function loader(holder) {
  let latest = 0;
  return async (path, query = {}) => {
    const mine = ++latest;
    holder.ariaBusy = true;
    try {
      while (true) {
        const answer = await request(`${path}?${new URLSearchParams(query)}`);
        if (mine !== latest) return;
        if (answer.read === undefined) return answer;
        holder.replaceChildren(remark(`Reading the hands: ${figure(answer.read)} so far`));
      }
    } catch (error) {
      if (mine === latest) holder.replaceChildren(remark(error.message));
    } finally {
      if (mine === latest) holder.ariaBusy = false;
    }
  };
}

// Acts once the typing pauses, since each search reads the whole file.
export function onTyping(input, act) {
  let timer;
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(act, 200);
  };
}
