\name{ps_query}
\alias{ps_query}
\title{The Distribution of a Node, Given Evidence or an Intervention}
\description{Answers are exact for discrete and Gaussian networks that fit in memory, and otherwise sampled.}
\usage{
ps_query(x, target = NULL, given = NULL, do = NULL, samples = 20000, seed = 0)
}
\arguments{
\item{x}{Any \code{bn.fit}, or a \code{ps_model}: see \code{\link{ps_fit}}.}
\item{target}{The name of a node, or of several. With \code{NULL}, every node that is neither given nor set.}
\item{given, do}{Named lists of the values that are observed, and of those that are set.}
\item{samples, seed}{For a question that has no exact answer. \code{set.seed()} plays no part.}
}
\value{
For a discrete node its probabilities by level, and for a continuous one its \code{mean} and \code{sd}. A sampled answer
has its standard error in the attribute \code{error}. Unless there is just one target, a list of answers by name.
}
\examples{
fitted <- bn.fit(model2network("[A][C][F][B|A][D|A:C][E|B:F]"), learning.test)
ps_query(fitted, "A", given = list(E = "b"))
ps_query(fitted, do = list(B = "a"))
}
