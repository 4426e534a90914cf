ps_effect <- function(x, data, treatment, outcome, between = NULL, level = NULL, score = NULL, as_given = FALSE, ...) {
  check_names(treatment, "treatment")
  check_names(outcome, "outcome")
  check_flag(as_given, "as_given")
  graph <- plain_graph(x)
  unfactored <- function(value) if (is.factor(value)) as.character(value) else value
  question <- plain_arguments(
    list(treatment = treatment, outcome = outcome, between = unfactored(between), level = unfactored(level))
  )
  learned <- if (!as_given && is_searched(x)) lapply(arc_lists(x$learning$whitelist, x$learning$blacklist), plain_arcs)
  found <- python("effect", plain_data(data, ...), graph, plain_score(score), question, learned)
  table <- as_frame(lapply(found$possible, function(one) one[names(one) != "adjusted_for"]))
  table$level <- as.character(table$level)
  table$adjusted_for <- lapply(found$possible, function(one) own_names(one$adjusted_for, data))
  notes <- as.character(found$notes)
  if (!is.null(learned) && anyDuplicated(table[c("change", "level")])) {
    notes <- append(notes, "A learned DAG stands for all its equivalents. If its directions are known, use as_given = TRUE.", 1)
  }
  about <- list(treatment = treatment, outcome = outcome, rows = found$rows, notes = notes)
  structure(table, class = c("ps_effect", "data.frame"), pyscore = about)
}

# Whether a search by score chose this DAG, and so any one of those that score the same.
is_searched <- function(x) {
  searches <- c("hc", "tabu", "mmhc", "rsmax2", "h2pc", "structural.em", "averaged")
  inherits(x, "bn") && isTRUE(x$learning$algo %in% searches) && bnlearn::directed(x)
}

print.ps_effect <- function(x, digits = 4, ...) {
  about <- attr(x, "pyscore")
  if (!is.null(about)) {
    rows <- format(round(about$rows), big.mark = ",", scientific = FALSE)
    cat("Total effect of ", about$treatment, " on ", about$outcome, ", on ", rows, " rows\n\n", sep = "")
  }
  unused <- function(column) is.character(column) && all(is.na(column) | column == "")
  print(Filter(Negate(unused), as.data.frame(x)), digits = digits, row.names = FALSE, ...)
  writeLines(c("", strwrap(about$notes)))
  invisible(x)
}
