# R's data and arguments as plain values. Each object costs time to cross, so the columns go packed.

plain_data <- function(data, ...) {
  if (is.matrix(data)) data <- as.data.frame(data)
  if (!is.data.frame(data)) fail("data is ", described(data), ". Give a data frame or a matrix.")
  columns <- strings(names(data))
  if (twice <- anyDuplicated(columns)) {
    fail("More than one column is named \"", columns[twice], "\". Give each its own name.")
  }
  options <- plain_arguments(list(...))
  if (is.numeric(options$weights)) options$weights <- packed(list(as.double(options$weights)), double())
  rows <- nrow(data)
  data <- unname(unclass(data))
  kinds <- vapply(data, kind_of, "")
  usable <- kinds %in% c("factor", "ordered", "number", "text")
  data[usable] <- lapply(data[usable], bare)
  data[kinds == "text"] <- lapply(data[kinds == "text"], function(text) factor(text, unique(text)))
  coded <- data[usable & kinds != "number"]
  labels <- lapply(coded, attr, "levels")
  list(
    names = columns, kinds = kinds, rows = rows, options = options,
    numbers = packed(lapply(data[kinds == "number"], as.double), double()), codes = packed(coded, integer()),
    labels = strings(unlist(labels)), counts = array(lengths(labels))
  )
}

# "factor", "ordered", "number", "text", or why the column is of no use.
kind_of <- function(column) {
  if (is.factor(column)) return(if (is.ordered(column)) "ordered" else "factor")
  if (NCOL(column) != 1) return("holds a matrix or a data frame")
  if (is.numeric(column)) return("number")
  if (is.character(column) || is.logical(column)) return("text")
  if (inherits(column, c("Date", "POSIXt", "difftime"))) return("holds dates or times")
  paste("holds values of type", typeof(column))
}

# A class may store its values and its NA in its own way, as haven's labelled_spss and bit64's integer64 do.
bare <- function(column) {
  if (all(oldClass(column) %in% c("ordered", "factor"))) return(column)
  values <- if (is.numeric(column)) as.double(column) else unclass(column)
  values[is.na(column)] <- NA
  if (is.factor(column)) structure(values, class = intersect(class(column), c("ordered", "factor"))) else c(values)
}

# cbind copies once, and takes a factor's codes.
packed <- function(columns, none) {
  cells <- if (length(columns)) do.call(cbind, columns) else none
  dim(cells) <- length(cells)
  cells
}

# Python takes only valid UTF-8. A byte of unknown encoding goes as "<e9>", which guesses and merges nothing.
strings <- function(values) {
  text <- enc2utf8(paste0(values))
  if (all(validUTF8(text))) text else iconv(text, "UTF-8", "UTF-8", sub = "byte")
}

plain_arguments <- function(arguments) {
  if (!length(arguments)) return(NULL)
  given <- names(arguments)
  if (is.null(given) || !all(nzchar(given))) fail("There is an argument too many, or one without a name. Name each.")
  if (twice <- anyDuplicated(given)) fail(given[twice], " is given twice. Give it once.")
  for (name in given) {
    value <- arguments[[name]]
    if (is.null(value)) next
    if (!is.atomic(value) || is.complex(value) || is.raw(value)) {
      fail(name, " is ", described(value), ". Give numbers, text, TRUE or FALSE.")
    }
    if (anyNA(value)) fail(name, " holds NA. Give a value in its place.")
    value <- as.vector(bare(value))
    arguments[[name]] <- if (is.character(value)) strings(value) else value
  }
  arguments
}

# A name that was not UTF-8 comes back from Python spelled otherwise than it went.
own_names <- function(returned, data) {
  own <- names(if (is.matrix(data)) as.data.frame(data[0, , drop = FALSE]) else data)
  own[match(as.character(returned), strings(own))]
}

described <- function(value) {
  if (is.null(value) || (is.atomic(value) && length(value) == 1)) return(deparse(value)[1])
  paste0("of class \"", class(value)[1], "\" and length ", length(value))
}

# A code past the last level is a missing value.
as_data <- function(columns, names) {
  as_column <- function(column) {
    values <- as.vector(column$values)
    if (is.null(column$levels)) return(replace(values, is.na(values), NA))
    structure(replace(values, values > length(column$levels), NA), levels = column$levels, class = "factor")
  }
  list2DF(structure(lapply(columns, as_column), names = names))
}

# Each row as many times as it is counted, for one vector of counts after another.
repeated <- function(data, counts) {
  rows <- unlist(lapply(counts, rep.int, x = seq_len(nrow(data))))
  if (identical(rows, seq_len(nrow(data)))) data else list2DF(lapply(data, `[`, rows))
}

as_frame <- function(records) {
  if (!length(records)) return(NULL)
  cell <- function(record, name) if (is.null(record[[name]])) NA_real_ else record[[name]]
  list2DF(sapply(names(records[[1]]), function(name) sapply(records, cell, name), simplify = FALSE))
}
