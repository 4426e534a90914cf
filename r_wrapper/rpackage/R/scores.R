# A score is its name and its settings. Python checks them, and knows what they mean.

most_listed <- 4  # In a result's summary, more names than these are only counted.

ps_make_score <- function(name, ...) {
  if (!is.character(name) || length(name) != 1) fail("name must be one string, such as \"bdeu\".")
  as_ps_score(python("make_score", strings(name), plain_arguments(list(...))))
}

as_ps_score <- function(plain) {
  plain$settings[] <- with_vectors(plain$settings)
  structure(plain, class = "ps_score")
}

# Names of columns arrive as a list from JSON, and from Python if there are none.
with_vectors <- function(settings) lapply(settings, function(value) if (is.list(value)) as.character(value) else value)

constructor <- function(entry) {
  make <- function(...) {
    # Only what was given goes to Python, where a default would clash with Tetrad's spelling of it.
    given <- mget(as.character(intersect(names(match.call()), names(entry$settings))), environment())
    do.call(ps_make_score, c(list(entry$name), given, list(...)))
  }
  formals(make) <- c(with_vectors(entry$settings), formals(make))
  make
}

plain_score <- function(score) {
  if (is.function(score) && identical(body(score), body(constructor(list())))) score <- score()
  if (is.character(score) && length(score) == 1) return(list(name = strings(score), settings = NULL))
  if (!is.null(score) && !inherits(score, "ps_score")) {
    fail("score is ", described(score), ". Give a score such as bdeu() or sem_bic(), or its name.")
  }
  unclass(score)
}

format.ps_score <- function(x, ..., most = Inf) {
  shown <- function(value) if (length(value) > most) sprintf("<%d columns>", length(value)) else deparse1(value)
  settings <- sprintf("%s = %s", names(x$settings), vapply(x$settings, shown, ""))
  sprintf("%s(%s)", chartr("-", "_", x$name), paste(settings, collapse = ", "))
}

print.ps_score <- function(x, ...) {
  writeLines(c(format(x), if (isTRUE(x$fittable)) "# It allows no numeric parent of a factor, as bn.fit demands."))
  invisible(x)
}

ps_score <- function(x, data, score = NULL, by.node = FALSE, scale = "pyscore", ...) {
  if (!isTRUE(by.node) && !isFALSE(by.node)) fail("by.node is ", described(by.node), ". Give TRUE or FALSE.")
  if (!isTRUE(scale %in% c("pyscore", "bnlearn", "tetrad"))) {
    fail("scale is ", described(scale), ". Give \"pyscore\", \"bnlearn\" or \"tetrad\".")
  }
  result <- python("score_graph", plain_data(data, ...), plain_graph(x), plain_score(score), scale)
  if (!by.node) return(result$total)
  structure(result$values, names = own_names(result$nodes, data))[bnlearn::nodes(x)]
}

ps_custom_score <- function(score = NULL, missing = NULL) {
  score <- plain_score(if (is.character(score)) ps_make_score(score) else score)
  force(missing)
  bound <- key <- NULL
  function(node, parents, data, args) {
    if (length(args)) fail("args has no effect on this score. Give the settings to its constructor.")
    # bnlearn hands over other rows for each fold and resample. For the same object, this test is instant.
    value <- if (identical(data, bound)) python("local_score", strings(c(key, node, parents)))
    if (is.null(value)) {
      bound <<- NULL
      key <<- python("bind_scorer", plain_data(data, missing = missing), score)
    }
    bound <<- data
    if (is.null(value)) python("local_score", strings(c(key, node, parents))) else value
  }
}
