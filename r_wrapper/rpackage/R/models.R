# Fitting a network, asking it questions, and its files.

ps_fit <- function(x, data, score = NULL, prior_size = 1, ..., keep.fitted = TRUE) {
  prior_size <- plain_arguments(list(prior_size = prior_size))$prior_size
  check_flag(keep.fitted, "keep.fitted")
  model <- python("fit", plain_data(data, ...), plain_graph(x), plain_score(score), prior_size, keep.fitted)
  fitted <- as_model(model, data)
  if (is.null(model$rows)) return(fitted)
  with_residuals(fitted, as_data(model$rows$columns, own_names(model$rows$names, data)))
}

ps_query <- function(x, target = NULL, given = NULL, do = NULL, samples = 20000, seed = 0) {
  if (!is.null(target)) check_names(target, "target", several = TRUE)
  answers <- python(
    "query", plain_model(x), if (!is.null(target)) strings(target), plain_values(given, "given"),
    plain_values(do, "do"), plain_arguments(list(samples = samples, seed = seed))
  )
  as_answer <- function(one) structure(unlist(one$values), names = one$labels, error = if (one$error) one$error)
  found <- structure(lapply(answers, as_answer), names = vapply(answers, `[[`, "", "name"))
  if (length(target) == 1) found[[1]] else found
}

ps_predict <- function(x, node, data, prob = FALSE, samples = NULL, seed = 0, ...) {
  check_names(node, "node")
  check_flag(prob, "prob")
  found <- python("predict", plain_model(x), plain_data(data, ...), strings(node), plain_sampling(samples, seed))
  predicted <- like_node(as_data(list(found), "predicted")[[1]], x, node)
  if (prob && is.factor(predicted)) {
    attr(predicted, "prob") <- matrix(found$prob, nlevels(predicted), dimnames = list(levels(predicted), NULL))
  }
  if (prob && !is.factor(predicted)) attr(predicted, "sd") <- c(found$sd)
  if (prob && any(found$error > 0)) attr(predicted, "error") <- c(found$error)
  predicted
}

ps_impute <- function(x, data, samples = NULL, seed = 0, ...) {
  found <- python("impute", plain_model(x), plain_data(data, ...), plain_sampling(samples, seed))
  if (is.matrix(data)) data <- as.data.frame(data)
  names <- own_names(found$names, data)
  names[is.na(names)] <- found$names[is.na(names)]
  filled <- as_data(found$columns, names)
  for (name in names) data[[name]] <- like_column(like_node(filled[[name]], x, name), data[[name]])
  data
}

ps_read_model <- function(file) as_model(python("read_model", plain_path(file)))

ps_write_model <- function(x, file) {
  python("write_model", plain_model(x), plain_path(file))
  invisible(x)
}

# A factor gets the node's own spelling of its levels, and their order if they have one.
like_node <- function(column, x, name) {
  if (!is.factor(column) || !inherits(x, "bn.fit")) return(column)
  node <- unclass(x)[[match(strings(name), strings(names(x)))]]
  kind <- c(if (inherits(node, "bn.fit.onode")) "ordered", "factor")
  structure(unclass(column), levels = dimnames(node$prob)[[1]], class = kind)
}

# A filled column of levels, in the type and with the levels that the user gave it.
like_column <- function(filled, given) {
  if (!is.factor(filled) || all(is.na(given))) return(filled)
  text <- as.character(filled)
  if (is.factor(given)) {
    if (identical(levels(given), levels(filled))) return(`attributes<-`(filled, attributes(given)))
    return(factor(text, union(levels(given), levels(droplevels(filled))), ordered = is.ordered(given)))
  }
  values <- suppressWarnings(as.vector(text, typeof(given)))
  if (anyNA(values)) filled else values
}

plain_values <- function(values, name) {
  if (!length(values)) return(NULL)
  values <- lapply(as.list(values), function(value) if (is.factor(value)) as.character(value) else value)
  if (is.null(names(values)) || !all(nzchar(names(values))) || any(lengths(values) != 1)) {
    fail(name, " needs one value for each name, as in list(A = \"a\", B = 1.5).")
  }
  structure(plain_arguments(values), names = strings(names(values)))
}

plain_sampling <- function(samples, seed) plain_arguments(list(samples = samples, seed = seed))

plain_path <- function(file) {
  if (!is.character(file) || length(file) != 1 || is.na(file)) fail("file is ", described(file), ". Give one path.")
  strings(path.expand(file))
}

check_flag <- function(value, name) {
  if (!isTRUE(value) && !isFALSE(value)) fail(name, " is ", described(value), ". Give TRUE or FALSE.")
}

check_names <- function(value, name, several = FALSE) {
  if (!is.character(value) || anyNA(value) || !length(value) || (length(value) > 1 && !several)) {
    fail(name, " is ", described(value), ". Give the name of a node.")
  }
}
