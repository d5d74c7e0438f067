# Writes from_r.json. Run from the project's root: Rscript tests/reference/make.R
# Needs the psych and jsonlite packages (Debian: r-cran-psych, r-cran-jsonlite).
library(psych)
x <- read.csv("sample_data/us_states.csv")[, -(1:2)]
upright <- function(m) unname(sweep(unclass(m), 2, sign(colSums(m)), "*"))

components <- prcomp(x, scale. = TRUE)
signs <- sign(colSums(components$rotation))
scores <- sweep(components$x, 2, signs, "*")
unrotated <- principal(x, 3, rotate = "none")
# R's default tolerance stops well short of the optimum.
rotated <- unclass(varimax(unrotated$loadings, eps = 1e-15)$loadings)
rotated <- upright(rotated[, order(-colSums(rotated^2))])
covariance <- prcomp(x)
adequacy <- KMO(x)
sphericity <- cortest.bartlett(cor(x), nrow(x))
directed <- transform(x, illiteracy = -illiteracy, murder = -murder)

predictors <- x[, names(x) != "life_expectancy"]
inner <- prcomp(predictors, scale. = TRUE)
inner_scores <- sweep(inner$x, 2, sign(colSums(inner$rotation)), "*")
on_two <- lm(x$life_expectancy ~ inner_scores[, 1:2])
people <- seq_len(nrow(x))

jsonlite::write_json(list(
  made_with = paste0(R.version.string, ", psych ", packageVersion("psych")),
  eigenvalues = components$sdev^2,
  eigenvectors = upright(components$rotation),
  scores = unname(scores[, 1:2]),
  loadings = upright(unrotated$loadings),
  communalities = unname(unrotated$communality),
  score_coefficients = unname(solve(cor(x), upright(unrotated$loadings))),
  varimax = rotated,
  varimax_scores = unname(scale(x) %*% solve(cor(x), rotated)),
  covariance_eigenvalues = covariance$sdev^2,
  covariance_loadings = unname(cor(x, sweep(covariance$x, 2, sign(colSums(covariance$rotation)), "*"))),
  kmo = adequacy$MSA,
  kmo_each = unname(adequacy$MSAi),
  bartlett = list(chi2 = sphericity$chisq, df = sphericity$df, p = sphericity$p.value),
  alpha = alpha(scale(directed), warnings = FALSE)$total$std.alpha,
  mahalanobis = unname(sqrt(mahalanobis(x, colMeans(x), cov(x)))),
  outlier_limit = 49 * sqrt(qbeta(0.05 / 50, 3, 21.5, lower.tail = FALSE) / 50),
  weighted_eigenvalues = eigen(cov.wt(x, people, cor = TRUE)$cor)$values,
  regression = unname(summary(on_two)$coefficients),
  fitted = unname(fitted(on_two)),
  r2 = sapply(1:5, function(k) summary(lm(x$life_expectancy ~ inner_scores[, 1:k]))$r.squared),
  least_squares = unname(coef(lm(x$life_expectancy ~ ., predictors))),
  chi2_tails = lapply(list(c(0.5, 1), c(3, 2), c(12, 15), c(300, 253), c(5e5, 499500), c(4e5, 499500)),
    function(at) c(at, pchisq(at[1], at[2], lower.tail = FALSE))),
  beta_tails = lapply(list(c(0.2, 0.5, 8), c(0.5, 1, 1), c(0.01, 3, 20), c(1e-4, 15, 5e5), c(0.25, 500, 2000)),
    function(at) c(at, pbeta(at[1], at[2], at[3], lower.tail = FALSE)))
), "tests/reference/from_r.json", digits = NA, auto_unbox = TRUE)
