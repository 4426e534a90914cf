# Each fold's `fitted`.

# A function of a graph and a fold's number. It gives `fitted`, or else says why not in `unfitted`.
fold_fitter <- function(training, data, prior_size) {
  if (is.null(training$columns)) return(function(graph, at) c(unfitted = training$obstacle))
  rows <- as_data(training$columns, own_names(training$names, data))
  for (name in intersect(names(Filter(is.factor, rows)), names(data))) {
    # The user's own levels, whatever their encoding, and their order if they have one.
    own <- data[[name]]
    if (nlevels(own) == nlevels(rows[[name]])) {
      attributes(rows[[name]]) <- list(levels = levels(own), class = c(if (is.ordered(own)) "ordered", "factor"))
    }
  }
  fit <- if (all(vapply(rows, is.factor, NA))) table_fitter(rows, training, prior_size) else function(graph, at) {
    # Its warnings are of levels that a fold happens to lack.
    suppressWarnings(bnlearn::bn.fit(graph, repeated(rows, list(training$counts - training$held[[at]]))))
  }
  function(graph, at) {
    tryCatch(list(fitted = fit(graph, at)), error = function(error) c(unfitted = conditionMessage(error)))
  }
}

# What bn.fit gives for factors, without its passes over every fold's rows, which cost more than the searches.
# Each family is counted once in all rows, and a fold takes away those that it holds out.
table_fitter <- function(rows, training, prior_size) {
  codes <- list2DF(lapply(rows, as.integer))
  whole <- unclass(repeated(codes, list(training$counts)))
  levels <- lapply(rows, levels)
  sizes <- lengths(levels, use.names = FALSE)
  ordered <- vapply(rows, is.ordered, NA)
  known <- new.env()
  counted <- function(columns, family) {
    cell <- columns[[family[length(family)]]]
    for (at in rev(family)[-1]) cell <- (cell - 1L) * sizes[at] + columns[[at]]
    tabulate(cell, prod(sizes[family]))
  }
  function(graph, at) {
    held <- unclass(repeated(codes, training$held[at]))
    fit_node <- function(node, links) {
      family <- match(c(node, links$parents), names(levels))
      key <- paste(family, collapse = " ")
      if (is.null(known[[key]])) known[[key]] <- counted(whole, family)
      cells <- known[[key]] - counted(held, family) + prior_size / length(known[[key]])
      own <- sizes[family[1]]
      prob <- cells / rep(.colSums(cells, own, length(cells) / own), each = own)
      table_node(c(node = node, links[c("parents", "children")]), prob, levels[family], ordered[[node]])
    }
    structure(Map(fit_node, names(graph$nodes), graph$nodes), class = c("bn.fit", "bn.fit.dnet"))
  }
}
