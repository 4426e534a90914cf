\name{ps_read_model}
\alias{ps_read_model}
\alias{ps_write_model}
\title{Read and Write Model Files}
\description{pyscore's JSON holds any model, and opens in Python and in every later release. BIF holds discrete ones.}
\usage{
ps_read_model(file)

ps_write_model(x, file)
}
\arguments{
\item{file}{A path. To write, end it in \code{.json} or \code{.bif}, to which \code{.gz} may be added.}
\item{x}{Any \code{bn.fit}, or a \code{ps_model}. Residuals, and whether factors are ordered, are not written.}
}
\value{\code{ps_read_model} gives a \code{bn.fit} or, if bnlearn has no such model, a \code{ps_model}: see
\code{\link{ps_fit}}. \code{ps_write_model} gives \code{x}, invisibly.}
\examples{
file <- tempfile(fileext = ".json")
ps_write_model(bn.fit(hc(gaussian.test), gaussian.test), file)
ps_read_model(file)$C
}
