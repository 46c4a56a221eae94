"""Small replies in the shapes of PubMed's XML, JATS and Europe PMC's JSON."""

EFETCH = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"
SUMMARY = EFETCH.replace("efetch", "esummary") + "?db=pubmed&id=95&retmode=json"
EUROPE = "https://www.ebi.ac.uk/europepmc/webservices/rest"
CITATIONS = f"{EFETCH}?db=pubmed"
ARTICLES = f"{EFETCH}?db=pmc"
PUBMED = "https://pubmed.ncbi.nlm.nih.gov/95/"
PMC = "https://pmc.ncbi.nlm.nih.gov/articles/PMC12/"
IN_PMC = '<ArticleId IdType="pmc">PMC12</ArticleId>'


def citation(pmid=95, *, ids="", types="", links=""):
    return f"""<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>
<Journal><JournalIssue><Volume>3</Volume><PubDate><MedlineDate>2020 Mar-Apr</MedlineDate></PubDate>
</JournalIssue><Title>Sea Letters</Title></Journal>
<ArticleTitle>Tides of <i>Mare</i> number {pmid}.</ArticleTitle>
<Pagination><MedlinePgn>637-41</MedlinePgn></Pagination>
<Abstract><AbstractText Label="RESULTS">They turn 10<sup>5</sup> times (p &lt;b).</AbstractText>
</Abstract><AuthorList><Author><LastName>van Marsh</LastName><ForeName>Ada</ForeName></Author>
<Author><CollectiveName>Sea Watch</CollectiveName></Author></AuthorList>
<PublicationTypeList><PublicationType>{types}</PublicationType></PublicationTypeList></Article>
<CommentsCorrectionsList>{links}</CommentsCorrectionsList></MedlineCitation>
<PubmedData><ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/cited
</ArticleId></ArticleIdList></Reference></ReferenceList><ArticleIdList>{ids}</ArticleIdList>
</PubmedData></PubmedArticle>"""


def citations(*entries):
    doctype = '<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "https://dtd.example/pubmed.dtd">'
    return f"{doctype}<PubmedArticleSet>{''.join(entries)}</PubmedArticleSet>"


def article(body="<sec><title>Methods</title><p>We waited.</p></sec>", back="", pmid=95):
    return f"""<article xmlns:xlink="http://www.w3.org/1999/xlink"
xmlns:mml="http://www.w3.org/1998/Math/MathML"><front><article-meta>
<article-id pub-id-type="pmid">{pmid}</article-id>
<title-group><article-title>Tides of Mare</article-title></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>Marsh</surname>
<given-names>Ada</given-names></name></contrib><contrib contrib-type="editor"><name>
<surname>Other</surname></name></contrib></contrib-group><pub-date><year>2020</year></pub-date>
<abstract><sec><title>Aim</title><p>To time them.</p></sec></abstract></article-meta></front>
<body>{body}</body><back>{back}</back></article>"""


def article_set(*articles):
    return f"<pmc-articleset>{''.join(articles)}</pmc-articleset>"
