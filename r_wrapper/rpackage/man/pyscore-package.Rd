\name{pyscore-package}
\alias{pyscore-package}
\alias{pyscore}
\title{Fast Scores and Searches for Bayesian Networks}
\description{
The Python library pyscore, as functions that take and return bnlearn's objects: \code{\link{ps_score}},
\code{\link{ps_custom_score}}, \code{\link{ps_learn}}, \code{\link{ps_cv}}, \code{\link{ps_boot}},
\code{\link{ps_tune}}, \code{\link{ps_fit}}, \code{\link{ps_query}}, \code{\link{ps_predict}},
\code{\link{ps_effect}}, \code{\link{ps_read_model}} and \code{\link{ps_crosscheck}}. Each score has a constructor with its own help page:
see \code{\link{ps_make_score}}.
}
\section{Data}{
Data is a data frame, a tibble or a matrix. Factors are discrete with all their levels, and ordered ones are
ordinal. Character and logical columns are discrete. Numbers are read as the score demands; a score for mixed data
may take whole numbers for category codes. Whatever \code{is.na} calls missing is missing.
\link{ps_options} lists the arguments that change how data is read.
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
ps_learn(airquality, exclude = c("Month", "Day"))
}
