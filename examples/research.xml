<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented article: the trial never took place. -->
<article article-type="research-article">
  <front>
    <journal-meta>
      <journal-title-group><journal-title>Journal of Invented Examples</journal-title></journal-title-group>
    </journal-meta>
    <article-meta>
      <title-group>
        <article-title>Vitamin D supplements and asthma attacks in schoolchildren: a randomised trial</article-title>
      </title-group>
      <pub-date pub-type="epub"><month>3</month><year>2024</year></pub-date>
      <abstract>
        <sec><title>Background</title>
          <p>Children with asthma often have vitamin D deficiency, but it is unclear whether supplements prevent attacks.</p></sec>
        <sec><title>Methods</title>
          <p>In a double-blind trial, we gave cholecalciferol or placebo daily for one year to 360 children with persistent asthma.</p></sec>
        <sec><title>Results</title>
          <p>Severe attacks were a third less frequent with cholecalciferol. Lung function did not differ between the groups.</p></sec>
        <sec><title>Conclusions</title>
          <p>Daily vitamin D reduced severe asthma attacks in children who were deficient.</p></sec>
      </abstract>
    </article-meta>
  </front>
  <body>
    <sec><title>Introduction</title>
      <p>Asthma is the most common chronic disease of childhood, and severe attacks are a leading cause of emergency hospital admission <xref ref-type="bibr" rid="r1">[1]</xref>. Most attacks follow viral respiratory tract infections. Inhaled corticosteroids (ICS) prevent many of them, yet one treated child in three still has an attack each year.</p>
      <p>Vitamin D strengthens the innate immune response of the airway epithelium and dampens allergic inflammation. Observational studies link vitamin D deficiency to worse asthma, but earlier trials used large monthly doses and gave conflicting results. We tested whether a modest daily dose of cholecalciferol prevents severe asthma attacks in children with low vitamin D levels.</p>
    </sec>
    <sec><title>Methods</title>
      <sec><title>Participants</title>
        <p>We recruited boys and girls aged 6 to 15 years from 14 primary care clinics in Norway. Eligible children had persistent asthma, used ICS daily and had a serum 25-hydroxyvitamin D level below 50 nmol/L. We excluded children with kidney stones or cystic fibrosis. Parents gave written informed consent.</p></sec>
      <sec><title>Procedures</title>
        <p>Children were randomly assigned to 2000 IU of cholecalciferol or to a matching placebo, taken by mouth each day for twelve months. Families, nurses and investigators were unaware of the assignment. Serum was analysed by mass spectrometry (Example Instruments, Bremen, Germany). Forced expiratory volume was measured by spirometry every three months.</p>
        <p>The primary outcome was the rate of severe attacks, defined as those treated with oral prednisolone. Rates were compared by negative binomial regression, by intention to treat.</p></sec>
    </sec>
    <sec><title>Results</title>
      <p>Of 360 children who entered the trial, 341 (95%) completed it. Their mean age was 10.2 years, and 58% were boys. Mean serum 25-hydroxyvitamin D rose from 36 to 81 nmol/L with cholecalciferol and did not change with placebo.</p>
      <p>Children given cholecalciferol had 0.42 severe asthma attacks a year, compared with 0.63 among those given placebo (rate ratio 0.67, 95% CI 0.49 to 0.91; <xref ref-type="fig" rid="f1">Fig. 1</xref>). The benefit was largest in children whose vitamin D level was below 25 nmol/L at entry. Respiratory tract infections were equally common in both groups, but fewer of them ended in an attack with cholecalciferol.</p>
      <fig id="f1"><label>Fig. 1</label><caption><p>Cumulative number of severe asthma attacks in each group over twelve months.</p></caption></fig>
      <p>Forced expiratory volume and the daily dose of ICS did not differ between the groups. No child developed hypercalcaemia or kidney stones.</p>
    </sec>
    <sec><title>Discussion</title>
      <p>In this trial, daily vitamin D supplements reduced severe asthma attacks by a third in children with vitamin D deficiency. The supplement did not prevent infections, which suggests that it limits the airway inflammation that follows them. Daily dosing may explain why our result differs from those of trials that used monthly doses.</p>
      <p>The trial has limits. It was too small to show an effect on hospital admissions, and its results may not apply to children who live in sunnier climates.</p>
    </sec>
    <sec><title>Conclusions</title>
      <p>Testing for vitamin D deficiency, and treating it, is a safe and cheap addition to standard care for children with persistent asthma.</p>
    </sec>
  </body>
  <back>
    <ref-list><ref id="r1"><mixed-citation>An invented reference.</mixed-citation></ref></ref-list>
  </back>
</article>
