# bnlearn's fitted networks as plain values, and back.

plain_model <- function(x) {
  if (inherits(x, "ps_model")) return(list(file = x$file))
  if (!inherits(x, "bn.fit")) {
    fail("x is ", described(x), ", which has no parameters. Give a bn.fit, as from ps_fit() or bn.fit().")
  }
  list(nodes = unname(Map(plain_node, names(x), unclass(x))))
}

plain_node <- function(name, node) {
  if (!inherits(node, c("bn.fit.dnode", "bn.fit.onode", "bn.fit.gnode", "bn.fit.cgnode"))) {
    fail("The node \"", name, "\" is ", described(node), ", a kind of distribution that pyscore lacks.")
  }
  discrete <- !is.null(node$prob)
  list(
    name = strings(name), parents = strings(node$parents), levels = if (discrete) strings(dimnames(node$prob)[[1]]),
    numbers = array(as.double(if (discrete) node$prob else node$coefficients)), sd = array(as.double(node$sd))
  )
}

# A bn.fit, or a ps_model if bnlearn has no such model. `data` lends its own spelling of names and levels.
as_model <- function(model, data = NULL) {
  if (is.null(model$nodes)) {
    message("This is a ps_model and not a bn.fit, since ", model$obstacle, ". See ?ps_fit.")
    return(structure(model, class = "ps_model"))
  }
  named <- function(names) if (is.null(data)) as.character(names) else own_names(names, data)
  nodes <- named(vapply(model$nodes, `[[`, "", "name"))
  parents <- structure(lapply(model$nodes, function(node) named(node$parents)), names = nodes)
  children <- split(rep(nodes, lengths(parents)), factor(unlist(parents), nodes))
  levels <- Map(function(name, node) own_levels(node$levels, if (is.list(data)) data[[name]]), nodes, model$nodes)
  fit_node <- function(name, node) {
    links <- list(node = name, parents = parents[[name]], children = children[[name]])
    if (is.null(node$prob)) return(regression_node(links, node, levels[links$parents]))
    table_node(links, node$prob, levels[c(name, links$parents)], node$ordered)
  }
  discrete <- lengths(levels) > 0
  kind <- if (all(discrete)) "bn.fit.dnet" else if (any(discrete)) "bn.fit.cgnet" else "bn.fit.gnet"
  structure(Map(fit_node, nodes, model$nodes), class = c("bn.fit", kind))
}

own_levels <- function(returned, column) {
  if (!is.factor(column) || !identical(strings(levels(column)), returned)) returned else levels(column)
}

# `levels` are the node's, and then its parents'.
table_node <- function(links, prob, levels, ordered) {
  labels <- if (length(levels) > 1) levels else unname(levels)
  attributes(prob) <- list(dim = lengths(levels, use.names = FALSE), dimnames = labels, class = "table")
  `class<-`(c(links, list(prob = prob)), if (ordered) "bn.fit.onode" else "bn.fit.dnode")
}

# As bn.fit makes it with keep.fitted = FALSE. `levels` are the parents'.
regression_node <- function(links, node, levels) {
  discrete <- lengths(levels, use.names = FALSE) > 0
  terms <- c("(Intercept)", links$parents[!discrete])
  unkept <- list(residuals = NA_real_, fitted.values = NA_real_)
  if (!any(discrete)) {
    own <- list(coefficients = structure(c(node$coefficients), names = terms), sd = c(node$sd))
    return(structure(c(links, own, unkept), class = "bn.fit.gnode"))
  }
  numbers <- as.character(seq_along(node$sd) - 1L)
  own <- list(
    dparents = which(discrete), gparents = which(!discrete), dlevels = levels[discrete],
    coefficients = matrix(node$coefficients, length(terms), dimnames = list(terms, numbers)),
    sd = structure(c(node$sd), names = numbers), configs = factor(NA, numbers)
  )
  structure(c(links, own, unkept), class = "bn.fit.cgnode")
}

# With each regression's residuals and fitted values on these rows.
with_residuals <- function(fitted, rows) {
  completed <- function(node) {
    if (is.null(node$coefficients)) return(node)
    cell <- rep(1L, nrow(rows))
    for (parent in rev(names(node$dlevels))) cell <- (cell - 1L) * nlevels(rows[[parent]]) + as.integer(rows[[parent]])
    if (length(node$dlevels)) node$configs <- structure(cell, levels = levels(node$configs), class = "factor")
    design <- do.call(cbind, c(list(rep(1, nrow(rows))), unname(rows[setdiff(node$parents, names(node$dlevels))])))
    node$fitted.values <- unname(rowSums(design * t(as.matrix(node$coefficients))[cell, , drop = FALSE]))
    node$residuals <- rows[[node$node]] - node$fitted.values
    node
  }
  structure(lapply(unclass(fitted), completed), class = class(fitted))
}

print.ps_model <- function(x, ...) {
  writeLines(c(x$text, strwrap(paste0("bnlearn has no such model, since ", x$obstacle, "."))))
  invisible(x)
}
