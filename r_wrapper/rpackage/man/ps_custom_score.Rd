\name{ps_custom_score}
\alias{ps_custom_score}
\title{A Score for bnlearn's Own Functions}
\description{
Makes the \code{fun} of bnlearn's \code{"custom-score"}. It always scores the rows that bnlearn hands it, such
as a fold or a resample, and works on PSOCK and forked clusters.
}
\usage{ps_custom_score(score = NULL, missing = NULL)}
\arguments{
\item{score}{A score, such as \code{bdeu()}, or its name. With \code{NULL}, the rows choose one as in
  \code{\link{ps_learn}}, and a numeric parent of a factor is ruled out.}
\item{missing}{How to treat \code{NA}: see \link{ps_options}.}
}
\details{
bnlearn's thresholds assume the scale of the log-likelihood, so the BIC scores are half those of
\code{\link{ps_score}}. As in bnlearn, a named score for mixed data takes every numeric column as continuous.
A family that the score rules out gets \code{-Inf}.
}
\value{A function of \code{node}, \code{parents}, \code{data} and \code{args}.}
\examples{
hc(learning.test, score = "custom-score", fun = ps_custom_score(bdeu()))
}
