ps_crosscheck <- function(x, data, score = NULL, folds = NULL, seed = 0, ...) {
  given <- plain_arguments(list(folds = folds, seed = seed))
  posed <- python("pose_check", plain_data(data, ...), plain_graph(x), plain_score(score), given$folds, given$seed)
  check <- python("judge_check", posed$ours, if (!is.null(posed$task)) run_bnlearn(posed$task))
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
  data <- as_data(task$columns, bnlearn::nodes(dag))
  # Its warnings are about arguments that the user never wrote, such as an unusual k.
  nodes <- suppressWarnings(do.call(function(...) bnlearn::score(dag, data, by.node = TRUE, ...), task$arguments))
  version <- unname(getNamespaceVersion("bnlearn"))
  list(version = version, nodes = as.list(unname(nodes)), folds = fold_losses(task, dag, data))
}

fold_losses <- function(task, dag, data) {
  if (is.null(task$sizes)) return(list())
  folds <- unname(split(seq_len(nrow(data)), rep(seq_along(task$sizes), task$sizes)))
  run <- bnlearn::bn.cv(
    data, dag,
    loss = "logl", method = "custom-folds", folds = folds, fit = task$fit, fit.args = task$fit_arguments
  )
  lapply(run, function(fold) as.double(fold$loss))
}
