\name{pyscore-package}
\alias{pyscore-package}
\alias{pyscore}
\title{Fast Scores and Searches for Bayesian Networks}
\description{
The Python library pyscore, as functions that take and return bnlearn's objects: \code{\link{ps_score}},
\code{\link{ps_custom_score}}, \code{\link{ps_learn}}, \code{\link{ps_cv}}, \code{\link{ps_boot}},
\code{\link{ps_tune}} and \code{\link{ps_crosscheck}}. Each score has a constructor with its own help page:
see \code{\link{ps_make_score}}.
}
\section{Data}{
Data is a data frame, a tibble or a matrix. Factors, ordered or not, are discrete with all their levels.
Character and logical columns are discrete. Numbers are read as the score demands; a score for mixed data takes
whole numbers with at most 10 distinct values for category codes. These options go in \code{\dots}:
\describe{
\item{\code{missing}}{\code{"drop"} (the default) uses complete rows, \code{"available"} each family's complete
  rows, and \code{"em"} an estimated covariance.}
\item{\code{weights}}{A column's name, or one number a row.}
\item{\code{weight_kind}}{\code{"frequency"} for counts of repeated rows, or \code{"sampling"}, as in a survey. Whole
  weights need it, unless the table is plainly one of counts.}
\item{\code{discrete}, \code{continuous}}{Columns whose kind is declared and not inferred.}
\item{\code{columns}, \code{exclude}}{The columns to use, and those to leave out.}
\item{\code{missing_values}}{Further marks for a missing value, such as -99.}
}
}
\section{Conditions}{
Errors have the class \code{pyscore_error}, and warnings \code{pyscore_warning}. A warning about constant or
collinear columns is also a \code{pyscore_singularity_warning}.
}
\section{Python}{
Python starts at the first call. It is the one that ran \code{pyscore install-r}, unless you choose another,
as with \code{RETICULATE_PYTHON} or \code{reticulate::use_python()}.
}
\examples{
ps_learn(airquality, missing = "em", exclude = c("Month", "Day"))
}
