// Everything that the board takes from other people. None of cm-chessboard's artwork is among it.
export { App, applyDocumentTheme, applyHostStyleVariables } from "@modelcontextprotocol/ext-apps";
export { Chessboard } from "cm-chessboard/src/Chessboard.js";
export { Arrows } from "cm-chessboard/src/extensions/arrows/Arrows.js";
export { Markers } from "cm-chessboard/src/extensions/markers/Markers.js";
export { ArrowUpDown, ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide";
export { Fragment, h, render } from "preact";
export { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
export { jsx, jsxs } from "preact/jsx-runtime";
