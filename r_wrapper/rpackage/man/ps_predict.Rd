\name{ps_predict}
\alias{ps_predict}
\alias{ps_impute}
\title{Predict a Node, or Fill In Missing Values}
\description{Both use all else that a row holds, whatever it lacks. They give the likeliest level, or the mean.}
\usage{
ps_predict(x, node, data, prob = FALSE, samples = NULL, seed = 0, ...)

ps_impute(x, data, samples = NULL, seed = 0, ...)
}
\arguments{
\item{x}{Any \code{bn.fit}, or a \code{ps_model}: see \code{\link{ps_fit}}.}
\item{node}{The name of the node to predict. The rows' own values of it are ignored.}
\item{data}{A data frame or a matrix: see \link{pyscore-package}. Columns may be absent.}
\item{prob}{Whether to say how sure each prediction is.}
\item{samples, seed}{For rows that have no exact answer: how many samples each gets, if not the usual number, and
their seed.}
\item{\dots}{How to read the data: see \link{ps_options}.}
}
\value{
\code{ps_predict} gives a factor or a numeric vector. With \code{prob = TRUE}, a factor has bnlearn's attribute
\code{prob}, with a column for each row, and numbers have \code{sd}. Sampled ones have \code{error} too.

\code{ps_impute} gives the data, with missing cells filled in and absent nodes added.
}
\examples{
fitted <- bn.fit(hc(learning.test), learning.test)
ps_predict(fitted, "A", head(learning.test), prob = TRUE)
ps_impute(fitted, data.frame(A = c("a", NA), E = c(NA, "c")))
}
