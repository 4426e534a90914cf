# The two ways in: library(pyscore), and rpy2, which sources these files.

.onLoad <- function(libname, pkgname) {
  record <- system.file("installation.json", package = pkgname, lib.loc = libname)
  if (nzchar(record)) {
    package <- topenv()
    namespaceExport(package, set_up(jsonlite::read_json(record), package))
  }
}

# Remembers which Python to use, prints our graphs, and defines a constructor for each of its scores.
set_up <- function(installation, package) {
  state$installation <- installation
  registerS3method("print", "bn", print_learned, baseenv())
  list2env(lapply(installation$scores, constructor), package)
  names(installation$scores)
}

attach_embedded <- function(source, installation) {
  package <- parent.env(environment())
  namespace <- parseNamespaceFile(basename(source), dirname(source))
  if (!"package:bnlearn" %in% search()) attachNamespace("bnlearn")
  exports <- c(namespace$exports, set_up(installation, package))
  for (row in seq_len(nrow(namespace$S3methods))) {
    method <- namespace$S3methods[row, 1:2]
    registerS3method(method[1], method[2], package[[paste(method, collapse = ".")]], baseenv())
  }
  if (!"pyscore" %in% search()) do.call(attach, list(NULL, name = "pyscore"))
  list2env(mget(exports, package), as.environment("pyscore"))
  NULL
}

# How Python calls R. Conditions come back as text, so that R prints nothing.
call_from_python <- function(name, arguments) {
  reply <- list(value = NULL, error = NULL, warnings = list())
  tryCatch(
    withCallingHandlers(
      reply["value"] <- list(do.call(name, arguments)),
      warning = function(warning) {
        reply$warnings <<- c(reply$warnings, conditionMessage(warning))
        invokeRestart("muffleWarning")
      }
    ),
    error = function(error) reply$error <<- conditionMessage(error)
  )
  reply
}
