# bnlearn's graphs and lists of arcs as plain values, and back.

plain_graph <- function(x, name = "x") {
  if (!inherits(x, c("bn", "bn.fit"))) {
    fail(name, " is ", described(x), ", which is not a graph. Give a bn or a bn.fit, as from model2network().")
  }
  c(list(nodes = strings(bnlearn::nodes(x))), plain_arcs(bnlearn::arcs(x)))
}

plain_arcs <- function(arcs) if (!is.null(arcs)) list(from = strings(arcs[, 1]), to = strings(arcs[, 2]))

# As in bnlearn, the whitelist wins.
arc_lists <- function(whitelist, blacklist) {
  white <- arc_matrix(whitelist, "whitelist")
  black <- arc_matrix(blacklist, "blacklist")
  if (length(white) && length(black)) {
    overruled <- duplicated(rbind(black, white), fromLast = TRUE)[seq_len(nrow(black))]
    black <- black[!overruled, , drop = FALSE]
  }
  list(whitelist = if (length(white)) white, blacklist = if (length(black)) black)
}

arc_matrix <- function(given, name) {
  if (is.null(given)) return(NULL)
  arcs <- if (inherits(given, c("bn", "bn.fit"))) bnlearn::arcs(given) else given
  # Column by column, because as.matrix() pads numbers with spaces.
  if (is.data.frame(arcs)) arcs <- do.call(cbind, lapply(arcs, as.character))
  if (is.list(arcs) && all(lengths(arcs) == 2)) arcs <- do.call(rbind, arcs)
  if (is.atomic(arcs) && is.null(dim(arcs)) && length(arcs) == 2) arcs <- t(as.vector(arcs))
  if (!is.matrix(arcs) || is.list(arcs) || ncol(arcs) != 2 || anyNA(arcs)) {
    fail(name, " is ", described(given), ". Give two columns of node names, from and to, without NA.")
  }
  if (any(tolower(strings(colnames(arcs))) == c("to", "from"))) {
    fail(
      name, " has the columns ", paste(colnames(arcs), collapse = ", "), ", which is ambiguous: bnlearn goes by ",
      "their position and not by their names. Put from first and to second."
    )
  }
  matrix(as.character(arcs), ncol = 2, dimnames = list(NULL, c("from", "to")))
}

as_bn <- function(graph, data = NULL) {
  named <- function(names) if (is.null(data)) as.character(names) else own_names(names, data)
  bn <- bnlearn::empty.graph(named(graph$nodes))
  # Python has checked for cycles.
  bnlearn::`arcs<-`(bn, check.cycles = FALSE, value = cbind(from = named(graph$from), to = named(graph$to)))
}
