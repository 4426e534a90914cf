# Prints the library to install into, and then those of the packages in the arguments that R lacks.
# The form feed sets this apart from whatever the user's profile prints.
library <- .libPaths()[1]
if (file.access(library, 2) != 0) library <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
lacking <- Filter(function(name) !nzchar(system.file(package = name)), commandArgs(trailingOnly = TRUE))
cat("\f")
writeLines(c(library, lacking))
