// Naming a paper, with the ways to it.

function citationParts({ journal, year, doi, pmid }) {
  // An old DOI may hold `<`, `#` or `?`.
  const path =
    /^10\.\d[\d.]*\/\S+$/.test(doi) &&
    encodeURIComponent(doi.toWellFormed()).replaceAll("%2F", "/");
  return [
    journal,
    year,
    path && outward(`https://doi.org/${path}`, `doi:${doi}`),
    /^\d+$/.test(pmid) && outward(`https://pubmed.ncbi.nlm.nih.gov/${pmid}/`, `PMID ${pmid}`),
  ];
}
