"""The check tags: headings that indexers give on mere mention, with what each one implies."""

HUMANS, ANIMALS, MALE, FEMALE, PREGNANCY = "D006801", "D000818", "D008297", "D005260", "D011247"
NEWBORN, INFANT, PRESCHOOL, CHILD, ADOLESCENT = "D007231", "D007223", "D002675", "D002648", "D000293"
YOUNG_ADULT, ADULT, MIDDLE_AGED, AGED, OVER_80 = "D055815", "D000328", "D008875", "D000368", "D000369"
MICE, RATS, RABBITS, DOGS, CATS = "D051379", "D051381", "D011817", "D004285", "D002415"
CATTLE, HORSES, GUINEA_PIGS, HAMSTERS, CHICK_EMBRYO = "D002417", "D006736", "D006168", "D006224", "D002642"

# In years; the upper end is exclusive. As in MeSH's scope notes, Young Adult lies within Adult.
AGE_RANGES = {
    NEWBORN: (0, 1 / 12),
    INFANT: (1 / 12, 2),
    PRESCHOOL: (2, 6),
    CHILD: (6, 13),
    ADOLESCENT: (13, 19),
    YOUNG_ADULT: (19, 25),
    ADULT: (19, 45),
    MIDDLE_AGED: (45, 65),
    AGED: (65, 80),
    OVER_80: (80, 125),
}
SPECIES = (MICE, RATS, RABBITS, DOGS, CATS, CATTLE, HORSES, GUINEA_PIGS, HAMSTERS, CHICK_EMBRYO)
CHECK_TAGS = (HUMANS, ANIMALS, MALE, FEMALE, PREGNANCY, *AGE_RANGES, *SPECIES)

# Humans lies under Animals in the tree, and the age groups nest, so ancestry cannot stand in for this.
IMPLIES = {PREGNANCY: FEMALE} | dict.fromkeys(AGE_RANGES, HUMANS) | dict.fromkeys(SPECIES, ANIMALS)

TRIGGER_WORDS = {
    "human patient volunteer participant people person respondent outpatient inpatient": (HUMANS,),
    "woman women girl": (FEMALE, HUMANS),
    "man men boy": (MALE, HUMANS),
    "female": (FEMALE,),
    "male": (MALE,),
    "pregnancy pregnant gestation gestational antenatal prenatal trimester": (PREGNANCY, FEMALE),
    "newborn neonate neonatal preterm": (NEWBORN,),
    "infant infancy baby": (INFANT,),
    "preschool preschooler toddler": (PRESCHOOL,),
    "child children childhood schoolchildren pediatric paediatric": (CHILD,),
    "adolescent teenager": (ADOLESCENT,),
    "adult": (ADULT,),
    "elderly geriatric": (AGED,),
    "octogenarian nonagenarian centenarian": (OVER_80,),
    "animal": (ANIMALS,),
    "mouse mice murine": (MICE, ANIMALS),
    "rat": (RATS, ANIMALS),
    "rabbit": (RABBITS, ANIMALS),
    "dog canine beagle": (DOGS, ANIMALS),
    "cat feline kitten": (CATS, ANIMALS),
    "cattle cow bovine calves heifer": (CATTLE, ANIMALS),
    "horse equine foal": (HORSES, ANIMALS),
    "hamster": (HAMSTERS, ANIMALS),
}
# Beside one of these, a species names a reagent: "rabbit anti-mouse IgG", "fetal bovine serum".
REAGENT_WORDS = "anti antibody antiserum igg monoclonal polyclonal secondary serum albumin"
