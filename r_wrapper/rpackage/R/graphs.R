# bnlearn's graphs and lists of arcs as plain values, and back.

plain_graph <- function(x, name = "x") {
  if (!inherits(x, c("bn", "bn.fit"))) {
    fail(name, " is ", described(x), ", which is not a graph. Give a bn or a bn.fit, as from model2network().")
  }
  c(list(nodes = labels_of(bnlearn::nodes(x))), plain_arcs(x, name))
}

plain_arcs <- function(arcs, name) {
  if (is.null(arcs)) return(NULL)
  arcs <- arc_matrix(arcs, name)
  list(from = labels_of(arcs[, 1]), to = labels_of(arcs[, 2]))
}

arc_matrix <- function(given, name) {
  arcs <- if (inherits(given, c("bn", "bn.fit"))) bnlearn::arcs(given) else given
  if (is.data.frame(arcs)) arcs <- as.matrix(arcs)
  if (is.list(arcs) && all(lengths(arcs) == 2)) arcs <- do.call(rbind, arcs)
  if (is.character(arcs) && is.null(dim(arcs)) && length(arcs) == 2) arcs <- t(arcs)
  if (!is.matrix(arcs) || ncol(arcs) != 2 || (nrow(arcs) && !is.character(arcs)) || anyNA(arcs)) {
    fail(name, " is ", described(given), ". Give two columns of node names, from and to, without NA.")
  }
  if (identical(colnames(arcs), c("to", "from"))) arcs[, 2:1, drop = FALSE] else arcs
}

as_bn <- function(graph, data = NULL) {
  named <- function(names) if (is.null(data)) as.character(names) else own_names(names, data)
  bn <- bnlearn::empty.graph(named(graph$nodes))
  # Python has checked for cycles.
  bnlearn::`arcs<-`(bn, check.cycles = FALSE, value = cbind(from = named(graph$from), to = named(graph$to)))
}
