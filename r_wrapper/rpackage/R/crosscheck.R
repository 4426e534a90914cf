ps_crosscheck <- function(x, data, score = NULL, folds = NULL, seed = 0, ...) {
  given <- plain_arguments(list(folds = folds, seed = seed))
  table <- plain_data(data, ...)
  prepared <- python("prepare_check", table, plain_graph(x), plain_score(score), given$folds, given$seed)
  check <- python("finish_check", prepared$ours, if (!is.null(prepared$task)) run_bnlearn(prepared$task))
  check$nodes <- as_frame(check$nodes)
  check$folds <- as_frame(check$folds)
  structure(check, class = "ps_crosscheck")
}

print.ps_crosscheck <- function(x, ...) {
  writeLines(x$text)
  invisible(x)
}

# bnlearn's side of a cross-check, for both hosts.
run_bnlearn <- function(task) {
  dag <- as_bn(task$graph)
  data <- repeated(as_data(task$columns, bnlearn::nodes(dag)), task$counts)
  # Its warnings are about arguments that the user never wrote, such as an unusual k.
  nodes <- suppressWarnings(do.call(function(...) bnlearn::score(dag, data, by.node = TRUE, ...), task$arguments))
  losses <- if (length(task$counts) > 1) fold_losses(dag, data, vapply(task$counts, sum, 0))
  list(version = unname(getNamespaceVersion("bnlearn")), nodes = as.list(unname(nodes)), folds = as.list(losses))
}

# The rows come fold after fold.
fold_losses <- function(dag, data, sizes) {
  folds <- unname(split(seq_len(nrow(data)), rep(seq_along(sizes), sizes)))
  # bn.fit has a prior only for wholly discrete networks.
  prior <- if (all(vapply(data, is.factor, NA))) list(method = "bayes", iss = 1) else list()
  run <- bnlearn::bn.cv(data, dag, method = "custom-folds", folds = folds, fit = prior$method, fit.args = prior[-1])
  vapply(run, function(fold) as.double(fold$loss), 0)
}
