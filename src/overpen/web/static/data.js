// The page of the user's data says whether the browser will keep what it holds.

import { byId } from "./page.js";

if (byId("lasting")) byId((await navigator.storage?.persisted?.()) ? "lasting" : "not-lasting").hidden = false;
