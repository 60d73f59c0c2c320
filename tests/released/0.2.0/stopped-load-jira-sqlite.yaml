notes: {}
sqlite: !!binary |
  H4sIAAAAAAACA+Xda48TyRUG4O/8Cmu+sJEgdN2rBuXD7MYiKDBshiHaTRRZxm7Aux57ZHuWJav9
  7+m2XcftweO3iM5KHABp7Kqubrvfvj5cTn9/cfbk+Vnvevi2Hiwn/617f+nZKvnH977fTPhpfrOY
  DaeDq/m4nfZ+OKVJN8t6MfilXiwn81kzqXp879v+k6fnvcuLs/OXZ99dPn1x/vjedxf9s8t+7/Ls
  22f93sngXT0cvx+umhlXw9fTennS+2Y2vKp7l/0fLnvfXzx9fnbxY+/v/R8f9K4n1/V0MttMetB7
  U89Gde/bp80HNK3p8MP8ZrWdNH8/qxfb96N39ejn6/lklie+n6xm9XK5bS3qUT25ztNuZuN5d756
  PBhupv3p8b2n5y/7F5e95uNeHPze/zx79qr/8pv7k+Xypl7ef3D+6tmzzY/7v538XH84Oe39+2Qy
  PvnPg97Jm3nzUW3HujGpp+Nl0/qtnbwd1fSv6l9X7Wv7+eu58kLa10PTbxbT9fT29dD068X8p3q0
  GuTldNuHxq8+XNfrges3h0Ysb66uhovN0vL7Q+PG9XK0aHJudoz12G774HJXw9XNcrPYzdu7Rw1G
  zWZ4O8/f4lbf4Rwm88VklUPYNg6NHC6Xk7ezuh5sN0y3fXR8uw/vz7HuOTTPor6eL9odafsZ3fbR
  8fQZ+z0H13i4qGer/Am71qGx0+HrerrJfvu26fxpudlSNGq0qJuI2+NjPbLTbJc5uaqbDXF1vb97
  Xo+7s3Sad86yqJfz6S+7ebrtO2ca3SxX86vN19q8PbQC2x1lG8muddeBkEfm94c3TfP1bmgv7zQP
  jV5nNqft3mkeG01bfa/j4EF3Uw/aiDdHXG60E7avnSyaQ2WwPkvmg67T0Z6ipvNN4s3J+9lmlua4
  2e1Ru9ahL/JmOnz7tt6MzO+b7tfz+fo81ZxR+0/6F5u1nF9dz2d1/h6d5qFt+Gbya77ebMbvdRya
  Y/jmTXPGW+7P9VHnoTmbk8TbSXvha/a4yVWT4GBZj+az8WYRd09tZm2iub2ei/pqOJlNZm8PL+7I
  5MPLa4+EwfK6Pay7yznQfXj+ZupNexYcTOtf6s1V5FbX4dP/69Vw+fP29L95f2jD/v77/Qf3R/Pr
  D82LN3psfKqHqh6P/Fg1XbrS4WGlHip3WcVTU53q8Odq/etf3cto++MTrsPNvnPV7jl/xJV4fY3P
  Oz817h5JH0qtg1ePm9W73flg1zoydned6bQPjX89H2++wvrNHSev1WIyak/Jq3k+f3V67jwp/eFX
  gWZ/rdt7zk2EuYF2NKdGzo5cZVNtohkNP9rRqmZHs0d2tP071bw7NTeo7V6xvU3cbfz9jnYT557d
  hrzVs95YuW+9XXJjP/nc24k3d3Xioy+QA+ptY2n6BuN6Wt8aR33NUtuTHfUvPzR31ruhtw+5XRD5
  SNNNgLqJVzWv7fHcP3/ysH0Nqgm8Oo3jUMXg48M26Ie2/RHbH5vkq3auqhl9Nh72Xjabflo3jb/V
  0+l8u032Nps7tf7UVrvNdnxq1T34j23+srX027XU27XUX+Jaqmq7lma7luaLXEu7XUu7XUv7Ra5l
  3K6l266l+xLXUuezj9+upZe3lvtXm80fIty61nQvKq3x8/uu43Pfmuy5kWme211+05iNs/ebO0fv
  PmvLZbqWdUj8Ud/eFa4L24/69kbugJp7thL9tCthV4s050aEt1az80nZd3sLudmLqiO12117q0Hm
  2n1ah1W91lJ7ksrDspE6F/AOhGhU1zqU/G3K5Al3A6XzKUfY0Rl1ABWdqbfYsNsFNzz4g25K8vGS
  Twq3b0XerVbXp48eqVYWzW91qh69XszfL+tHeUTzmo/4zXmgt15mb7uk/bvD4h97R70/bc5HVXXr
  lvP+b7//34v/v74GOsUeyrJ7w3M8Sw2y1F99lt3bquNZGpCl4cqyMk2cErPs3rwdz9KCLO1Xn2X3
  FvF4lg5k6b76LLs3osez9CBL/9VnGbZZBphlAFkGhiz1ZaWbNRB67YnbLCPMMoIsI1uWTmiWaZtl
  glkmkGViy9LLzHL9R07rO/EK36xXx9NspzOlGYSmSfIpoA+wj1JsaUahaWb7KIwfBfSjNFuaSWia
  WT8K80cB/yjDlaYRakmV/aMwgBQQkLJsaSqhaWYBKUwgBQykHFuaWmia2UAKI0gBBSnPlqYRmmZW
  kMIMUsBBis1BRqiDVHaQwhBSQEKKTUJGqIRUlpDCFFLAQorNQkaohXS2kMYW0sBCms1CRqiFdLaQ
  xhbSwEKazUJGqIU0/T1QwV8EAQtpNgsZoRbS2UIaW0gDC2k2C1mhFtLZQhpbSAMLaTYLWaEW0tlC
  GltIAwtpNgtZoRbS2UIaW0gDC2k2C1mhFtLZQhpbSAMLaTYLWaEW0tlCGltIAwtpNgtZoRbS2UIa
  W0gDC2k2C1mhFjLZQgZbyAALGTYLWaEWMtlCBlvIAAsZNgtZoRYy2UIGW8gACxk2C1mhFjL0r+IK
  /lkcsJBhs5ATaiGTLWSwhQywkGGzkBNqIZMtZLCFDLCQYbOQE2ohky1ksIUMsJBhs5ATaiGTLWSw
  hQywkGGzkBNqIZMtZLCFDLCQYbOQE2ohky1ksIUMsJBhs5ATaiGbLWSxhSywkGWzkBNqIZstZLGF
  LLCQZbOQE2ohmy1ksYUssJBls5ATaiGbLWSxhSywkGWyUHt7JDRN+j9CBf9JCFjIWrY0hVrIZgtZ
  bCELLGQdW5pCLWSzhSy2kAUWsp4tTaEWstlCFlvIAgvZwJamUAvZbCGLLWSBhWxkS1OohWy2kMUW
  ssBCNrGlKdRCLlvIYQs5YCFXsaUp1EIuW8hhCzlgIafY0hRqIZct5LCFHLCQ02xpCrWQyxZy2EIO
  WMixWUgJtZDLFnLYQg5YyLFZSAm1kKOKCQUlE4CFHJuFlFALuWwhhy3kgIUcm4WUUAu5bCGHLeSA
  hRybhZRQC7lsIYct5ICFHJuFlFALuWwhhy3kgIUcm4WUUAv5bCGPLeSBhTybhZRQC/lsIY8t5IGF
  PJuFlFAL+Wwhjy3kgYU8m4WUUAv5bCGPLeSBhTybhaTW4fPZQh5byAMLeTYLaaEW8tlCHlvIAwt5
  NgtpoRbyVD+uoIAcsJBns5AWaiGfLeSxhTywkGezkNQacj5byGMLeWAhz2YhqVXkfLaQxxbywEKe
  zUJS68iFbKGALRSAhQKbhaTWkQvZQgFbKAALBTYLSa0jF7KFArZQABYKbBaSWkcuZAsFbKEALBTY
  LCS1jlzIFgrYQgFYKLBZSGoduZAtFLCFArBQYLOQ1DpyIVsoYAsFYKHAZiGpdeQCVdMuKKcNLBTY
  LCS1jlzIFgrYQgFYKLBZSGoduZAtFLCFArBQYLOQ1DpyMVsoYgtFYKHIZiGpdeRitlDEForAQpHN
  QlLryMVsoYgtFIGFIpuFpNaRi9lCEVsoAgtFNgtJrSMXs4UitlAEFopsFpJaRy5mC0VsoQgsFNks
  JLWOXMwWithCEVgosllIah25mC0UsYUisFBks5DUOnKRni1U8HAhYKHIZiGpdeRitlDEForAQpHN
  QlLryKVsoYQtlICFEpuFpNaRS9lCCVsoAQslNgtJrSOXsoUStlACFkpsFpJaRy5lCyVsoQQslNgs
  JLWOXMoWSthCCVgosVlIah25lC2UsIUSsFBis5DUOnIpWyhhCyVgocRmIal15FK2UMIWSsBCic1C
  UuvIpWyhhC2UgIUSm4Wk1pFL9KTVgketAgslNgsJrSPXZEDPWi152OpxDa2nM+UZhOZJT1utCh63
  WimQJ5uHPpNacqbJM3xSnvS81arggauVBnmyiegzqSb36XnSE1ergkeuVgbkyWQi+7nUk/v0POmZ
  q1XBQ1crC/K0bHkqoXnSU1ergseuVg7k6djy1ELzpOeuVgUPXq08yNOz5WmE5klPXq0KHr1aBZBn
  YMvTCs2Tnr1aFTx8tYogz8iWpxOaJz19tSp4/GqVQJ6JLU8vM09FPlIFPlLAR6piyzMIzZN8pAp8
  pICPlGLLU6iPFPlIFfhIAR8pzZanUB8p8pEq8JECPlJsPlJCfaTIR6rARwr4SLH5SAn1kSIfqQIf
  KeAjxeYjJdRHinykCnykgI8Um4+UUB8p8pEq8JECPlJsPlJCfaTIR6rARwr4SLH5SAn1kSIfqQIf
  KeAjxeYjJdRHmnykC3ykgY80m4+UUB9p8pEu8JEGPtJsPlJCfaTJR7rARxr4SLP5SAn1kSYf6QIf
  aeAjzeYjLdRHmnykC3ykgY80m4+0UB9p8pEu8JEGPtJsPtJCfaTJR7rARxr4SLP5SAv1kSYf6QIf
  aeAjzeYjLdRHmnykC3ykgY80m4+0UB9p8pEu8JEGPtJsPtJCfWTIR6bARwb4yLD5SAv1kSEfmQIf
  GeAjw+YjLdRHhnxkCnxkgI8Mm4+0UB8Z8pEp8JEBPjJsPjJCfWTIR6bARwb4yLD5yAj1kSEfmQIf
  GeAjw+YjI9RHhnxkCnxkgI8Mm4+MUB8Z8pEp8JEBPjJsPjJCfWTIR6bARwb4yLD5yAj1kSEfmQIf
  GeAjw+YjI9RHlnxkC3xkgY8sm4+MUB9Z8pEt8JEFPrJsPjJCfWTJR7bARxb4yLL5yAj1kSUf2QIf
  WeAjy+YjK9RHlnxkC3xkgY8sm4+sUB9Z8pEt8JEFPrJsPrJCfWTJR7bARxb4yLL5yAr1kSUf2QIf
  WeAjy+YjK9RHlnxkC3xkgY8sm4+sUB9Z8pEt8JEFPrJsPrJCfeTIR67ARw74yLH5yAr1kSMfuQIf
  OeAjx+YjK9RHjnzkCnzkgI8cm4+sUB858pEr8JEDPnJsPnJCfeTIR67ARw74yLH5yAn1kSMfuQIf
  OeAjx+YjJ9RHjnzkCnzkgI8cm4+cUB858pEr8JEDPnJsPnJCfeTIR67ARw74yLH5yAn1kSMfuQIf
  OeAjx+YjJ9RHnnzkC3zkgY88m4+cUB958pEv8JEHPvJsPpJav86Tj3yBjzzwkWfzkdT6dZ585At8
  5IGPPJOPnNj6dZ585At85IGPvGXLU6iPPPnIF/jIAx95x5anUB958pEv8JEHPvKeLU+hPvLkI1/g
  Iw985ANbnkJ95MlHvsBHHvjIR7Y8hfrIk498gY888JFPbHkK9VEgH4UCHwXgo1Cx5SnUR4F8FAp8
  FICPgmLLU6iPAvkoFPgoAB8FzZanUB8F8lEo8FEAPgpsPpJavy6Qj0KBjwLwUWDzkdT6dYF8FAp8
  FICPApuPpNavC+SjUOCjAHwU2HwktX5dIB+FAh8F4KPA5iOp9esC+SgU+CgAHwU2H0mtXxfIR6HA
  RwH4KLD5SGr9ukg+igU+isBHkc1HUuvXRfJRLPBRBD6KbD6SWr8uko9igY8i8FFk85HU+nWRfBQL
  fBSBjyKbj6TWr4vko1jgowh8FNl8JLV+XSQfxQIfReCjyOYjqfXrIvkoFvgoAh9FNh9JrV8XyUex
  wEcR+Ciy+Uhq/bpIPooFPorAR5HNR1Lr10XyUSzwUQQ+imw+klq/LpGPUoGPEvBRYvOR1Pp1iXyU
  CnyUgI8Sm4+k1q9L5KNU4KMEfJTYfCS1fl0iH6UCHyXgo8TmI6n16xL5KBX4KAEfJTYfSa1fl8hH
  qcBHCfgosflIav26RD5KBT5KwEeJzUdS69cl8lEq8FECPkpsPpJavy6Rj1KBjxLwUWLzkdT6dYl8
  lAp8lICPEpuPhNav01X20ebd8Txp9B15rqcz5fmZ+ui7i/7ZZb/36vzpP171m1j/2v+hN3hXD8fv
  h6t6Mfi5/jCwzuvXPg57L853kX9zMhmf7Ob/aMblh9moHt8xb546XJV9g6FzlXtjw3opo/nVVT1b
  lX+Hu+be/xYvnj9/evn43v8A4z6NhmEbAQA=
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-cc10a6.json: '{"id":"20270115080000000000-cc10a6","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:32411","status":"stopped","duration":3627.0,"read":206,"written":206,"dropped":0,"marked":0,"setAside":0,"tables":{"issues":200,"comments":6},"requests":9,"warnings":[],"error":null,"heldUntil":null,"outOfTime":true}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:30:27Z",
      "lastTimestamp": null,
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "issues": {
          "identity": {
            "input.dataset": "8f09be03f82c6e9d",
            "input.mode": "802089a757e5fa40",
            "input.fields": "ce7d0582c6eda5f5",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "ffe1ae05aa4b0daf"
          },
          "written": true,
          "checkpoint": "632d369ea1edc6d1"
        },
        "comments": {
          "identity": {
            "input.dataset": "70446eac9d4c5b62",
            "input.mode": "802089a757e5fa40",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "51796cb778f99750"
          },
          "written": true,
          "checkpoint": "51c54c5049e383ca"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [],
      "entries": {
        "ingestion:copy:jira_incremental:ENG": {
          "dimension": "project",
          "key": "ENG",
          "lastUpdatedAt": null,
          "cursor": null,
          "projectId": 10000,
          "formerKeys": [],
          "loadedFrom": 0,
          "loadingSince": 1800000000000,
          "reconciled": "",
          "listedTo": 1799994000000,
          "polledAt": null,
          "redoFrom": null,
          "blindFrom": null,
          "sweptAt": 1800000000000,
          "horizon": 1799913600000,
          "held": "AQAAAAAAAAAAAAAAOzAAAAEAAMcAAQARJ8cA",
          "pending": "AQAAAAAAAAAAAAAAOzAAAAEAAIcAAQDZJ4cA",
          "revisits": "",
          "unlisted": "",
          "declined": "",
          "unreadable": "",
          "versions": [
            "eF6bNO2suiAjCEw7z8DAuFiC4VADw6X/H/YeYGBgAACHzAnU"
          ]
        },
        "ingestion:copy:jira_rows:issues:9": {
          "children": "eF4l1nl8jVcaB3BpmSrV2mOdoJLH7r7vfZf7RlH7UG0isa/F2DJaigxKQ2yh9na0GGvtpUkttRUZsdc8Py2KlqGMpVJrxhim03RO7+/P7+fz3PO573me8zvncpHjKmUy11mhUMhC3uCuHVXKkjZa7pwxXKUcGcapuJltVcqTDtIm9d+gUoF0UeFUo3YqFUkPi+IKh6jEkj66dappfluJjKDiQi9JpTIZoGWZH5NVqkRphXD7RskSKlVJCx1SHp1QqUbamNXn2X+qVCfD+KbVxxVUfk86mNr9WHOVONLFnIaTiqjUID0k1ZpZT6Um6eODoy9lqNQiIwimx5qlXiYDeA9yTHHtKO0Q7OVaXyWetLCwnv2jSgJpIyX+SJ6KkGEkD73/gkod0sEzo3MTVOqSLkr97rnKKvVID3j+QVilPumj3N2xZusakBHszh5hlmpIBth18bwpbhRlOIS+bfe1UGlMWvjlYaspKiHSRrPCHRtVLDKMwT/U6Ktikw6cn0eOUQmTLprMO/6aikN6eJLZvL+KS/qIH7TbVfHICOYlrDJL+WSAzNRKpjgSpRPC9Jy3j6kEpIWESguLqiSSNm7EDm6k0oQMw9+29YLKK6SDQZuuFqg0JV2kXeqhKs1ID5vOZN9SaU76GOPX3a7yKhnBlTGWWaoFGeDrmFmmuGWUbgjBsmuLVFqRFpbWr95VpTVpo0ft/IkqbcgwYhIz3ldpSzpIrdlolUo70kXvzh+tVPkD6WFlr/5fqLQnfbTMvXlVpQMZwe3/FZqlXiMD3JzV1hR3jNIL4dr12jtUXicttEi9OFblDdLGlN4N+qgkkWH0XNPY/Mlk0kHx3ZPMJ3QiXTynx4appJAeDueFWqmkkj4qJ+yKVelMRrBtUI5ZqgsZYH/pWFPcNUo/hM5zJ1oq3UgL/0mcaprSnbThuGPMPvcgwxhe/wfT0J6kg2ahz027e5EurDbFm6j0Jj0UdPi1jEof0kfj7HFtVPqSEUy7+6ZZqh8ZYPbiC6b4zSgjIcxrm/VUpT9poeHDcYkqA0gb9wrnl1YZSIZxZ/u6yyp/JB0c2PjvRyqDSBdb//H6SZXBpIdRp/ealg0hfeR4TU2PhpIRFE2PN0sNIwOULLLcFKdFGZgOLn/8ocqfSNPBes+bNBtOmg7GF76r8hYZxvdN0uaovE06mFkjcb3KCNJFVpcpS1RGkh5a90w34/0O6WPJgQIzz6PICOxf8s1So8kATWemmOIxv9H8L5ypnFRLJZ20UKx/R1P8Z9JG92a5ZmPHkmEcLntnk8o40kHR2KSDKuNJFxmflTQf+C7p4eWCJy+qTCB9zP5uqq8ykYzg08pZZp/fI80ZXHPIfGBGlCbbh1QZ1kFlEmlh64C06yqTSRt3mi4Zr5JJhnHwzsNrKlNIBzG3U8w5mkq6mJBa0QzhNNJDwgs3zCBNJ33MkxVmvGeQEeTcWpqrkkUG+LbP5bsqM6M02X776XevqswiLTTP/P6eyvukjQGX645WmU2ae/DeOXPFzCEdvPRTejeVuaSL9E5WMZV5pIc6L+YtVplP+pgcv2e1ygIygtU39g9QWUgGuNjvaUjlgyhNtg+/mXpJ5UPSwt4VyaNU/kLauHVwzX2VRWQYX5U+acL8I9JBiQpDq6l8TLoYmdPgDZXFpIeGD66cUVlC+ph+cW2+ylIygrVVV9VV+SsZ4PLq6xNUlkVpsr1xUq65JZeTFp76+75UWUHaWDs0ydx0K8kwzuQvma6yinRQ7n6i2fbVpIthXTJMUz4hPTgl5pqJXUP6WFbzcVWVtWQE+68WmHavIwMc67XTDMP6KE22j7xWbbDKBtLC+qVx5mGzkbTx85E7XVQ2kWGcKz8NKp+SDiqWETOim0kXwzcPNAO8hfRgPVpgQvUz0pzBKz+Z051Nmts57r45GjlkgLx1m83B+TxKk+2FMVvMC2oraaHO+BzzSNhG2khP6N1PZTsZxumOYw+r7CAdlG1/dovKF6SLof9aUKiyk/Tgbhk4UGUX6WN5VqWeKrvJCPa1q2ZiZA8Z4Ogv3U3W7Y3SZPs7rQtE5UvSwoZXHs5S2Ufa+O/AZ8qr7CfDOL8tbb7KAdJB7K4TJoJySRdvlZprcvJvpIdQSkYdlYOkj8Xji5mQySMj2LMn5rTKITLAoWfbTFY5HKXJ9tHFV5upO0JaWDfykyyVo6SNJ407VVE5RobRJS7bXHzHSQeLqpRqpnKCdHF/VXuz7V+RHrb9uvehyknSR5WzB81s/J2MoEn5IyVVlAzQIjuzhwqiNNn+OLa++cBTpIUaI+qYmfyatPFe6OIMlW9I8+q7ur26ymnSwYLrpdNVzpAu8vt2Ntt+lvSwK2bDXpVvSR9x9S5NVTlHRtAs/4JJpPNkgNbJy8qqXPiNtsn2vh2Tb/0fuTvwYQ=="
        },
        "ingestion:copy:jira_rows:comments:9": {
          "children": "eF5rO6su2LjUyMDAwOhcouMGgbPqQhCu2bl7h+YePasuDOYaGpzL3cS46Ky6CIRrcm6bodWrs+qiEK7FuZNHYzzPqouBuUZG546r/lsIAIEQJSI="
        },
        "ingestion:copy:jira_rows:mentions:9": {
          "children": "eF5rO6su2HjTSLu0OLWo2Mrc0MjAyMDKIsXcwMLczELXAAh0TUCEBYgAcYHAEESc45XYan9WXYgSzcKUaBahRLMoJZrFyNcMAN0oXho="
        },
        "ingestion:copy:jira_copy": {}
      }
    }
  headwater.yaml: |
    endpoints:
      api:
        type: jira
        url: http://127.0.0.1:1
        auth:
          type: basic
          username: ada@example.com
          password: sample-jira-token
        concurrency: 1
      out:
        type: sqlite
        path: out.db
    pipelines:
      copy:
        input:
          endpoint: api
          datasets:
          - issues
          - comments
          fields:
          - summary
        output:
          endpoint: out
        timeLimit: 1800s
