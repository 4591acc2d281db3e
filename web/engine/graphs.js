/* global addToLibrary, Module */
// What graphs.cpp imports. web/play/engine.ts sets the function.
addToLibrary({ c4_run_graph: (...given) => Module["runGraph"](...given) });
