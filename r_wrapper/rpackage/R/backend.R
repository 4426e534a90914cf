# Calls into Python: through the dispatcher that rpy2 injects if Python is the host, else through reticulate.

state <- new.env(parent = emptyenv())

python <- function(operation, ...) {
  reply <- backend()(operation, ...)
  if (is.double(reply)) return(reply)
  if (is.null(reply)) fail("Interrupted.")
  for (one in reply$warnings) {
    kinds <- c(if (one$singular) "pyscore_singularity_warning", "pyscore_warning")
    warning(warningCondition(one$message, class = kinds))
  }
  if (!is.null(reply$error)) fail(reply$error)
  reply$value
}

fail <- function(...) stop(errorCondition(paste0(...), class = "pyscore_error"))

# The dispatcher is kept in an option, which is never copied to a cluster's workers, where it would be invalid.
backend <- function() {
  dispatcher <- getOption("pyscore.backend")
  if (is.null(dispatcher)) {
    dispatcher <- start_reticulate()
    options(pyscore.backend = dispatcher)
  }
  dispatcher
}

start_reticulate <- function() {
  if (identical(commandArgs()[1], "rpy2")) {
    fail("This R runs inside Python. Call pyscore.r_wrapper.attach() there first.")
  }
  remedy <- "Install pyscore-bn in the Python that you want to use, and run `pyscore install-r` with it."
  recorded <- state$installation$python
  usable <- !is.null(recorded) && file.exists(recorded)
  if (usable) {
    recorded <- outside_conda(recorded)
    # A mere hint, which every choice of the user's overrides.
    reticulate::use_python(recorded, required = FALSE)
  }
  # Otherwise reticulate's last resort is to download a Python, which would lack pyscore.
  if (is.na(Sys.getenv("RETICULATE_USE_MANAGED_VENV", NA))) {
    Sys.setenv(RETICULATE_USE_MANAGED_VENV = "no")
    on.exit(Sys.unsetenv("RETICULATE_USE_MANAGED_VENV"))
  }
  # In any folder with a pyproject.toml, it would warn that Poetry is missing.
  chosen <- tryCatch(suppressWarnings(reticulate::py_config())$python, error = function(error) {
    fail("Python did not start: ", conditionMessage(error), "\n", remedy)
  })
  ours <- usable && normalizePath(dirname(chosen)) == normalizePath(dirname(recorded))
  module <- "pyscore.r_wrapper.backend"
  tryCatch(
    if (ours) reticulate::import_from_path(module, state$installation$root) else reticulate::import(module),
    error = function(error) {
      cause <- sub("\n.*", "", conditionMessage(error))
      fail("The Python in use, ", chosen, ", cannot import pyscore (", cause, "). ", remedy)
    }
  )$call
}

# reticulate refuses a conda environment's Python unless it can find conda. A link to it needs no conda.
outside_conda <- function(python) {
  if (!dir.exists(file.path(dirname(dirname(python)), "conda-meta"))) return(python)
  link <- file.path(tempfile("python"), "bin", basename(python))
  dir.create(dirname(link), recursive = TRUE)
  if (file.symlink(python, link)) link else python
}
