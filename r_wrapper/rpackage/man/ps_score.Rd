\name{ps_score}
\alias{ps_score}
\title{The Score of a Graph}
\description{Scores a DAG, or a CPDAG through a consistent DAG, on the graph's columns. Larger is better.}
\usage{ps_score(x, data, score = NULL, by.node = FALSE, scale = "pyscore", ...)}
\arguments{
\item{x}{A \code{bn} or a \code{bn.fit}.}
\item{data}{A data frame or a matrix: see \link{pyscore-package}.}
\item{score}{A score, such as \code{bdeu()}, or its name. With \code{NULL}, the columns decide.}
\item{by.node}{Whether to give each node's score.}
\item{scale}{\code{"pyscore"} for the numbers that Python gives, or \code{"bnlearn"} or \code{"tetrad"} for
  those that the tool prints. A setting that the tool lacks is an error. With no score named, these two use
  the BIC that bnlearn has for these types of column.}
\item{\dots}{How to read the data: see \link{ps_options}.}
}
\value{A number, or a vector named by node.}
\examples{
dag <- model2network("[A][C][F][B|A][D|A:C][E|B:F]")
ps_score(dag, learning.test, discrete_bic(), by.node = TRUE)
ps_score(dag, learning.test, discrete_bic(), scale = "bnlearn")
}
